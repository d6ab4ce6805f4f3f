//! Scan filters in a real database. This also passes every kind of handle, so
//! tests/rust/shipping runs it on other releases of the rocksdb crate.

use bloomline_rocksdb::{
    get_report, use_scan_filter, verify_db_spec, Budget, ErrorKind, ScanIterator,
};
use rocksdb::statistics::Ticker;
use rocksdb::{Options, ReadOptions, DB};
use tempfile::tempdir;

fn rows(mut scan: ScanIterator) -> String {
    let mut rows = Vec::new();
    scan.seek_to_first();
    while let (Some(key), Some(value)) = (scan.key(), scan.value()) {
        rows.extend([key, b"=", value, b" "].concat());
        scan.next();
    }
    scan.status().unwrap();
    String::from_utf8(rows).unwrap()
}

#[test]
fn scans_skip_files_beside_a_budget() {
    let folder = tempdir().unwrap();
    let mut options = Options::default();
    options.create_if_missing(true);
    options.enable_statistics();
    let budget = Budget::new("bloomline.budget:10").unwrap();
    budget.apply(&mut options).unwrap();
    use_scan_filter(&mut options, "delimiter:/").unwrap();
    let db = DB::open(&options, &folder).unwrap();
    verify_db_spec(&db, "bloomline.budget:10").unwrap();
    for key in ["a/1", "c/1", "c/2", "z/1"] {
        db.put(key, "old").unwrap();
    }
    db.flush().unwrap();
    let report = get_report(&db).unwrap();
    assert_eq!((report.bloomline_files, report.scan_filter_files), (1, 1));
    assert_eq!(budget.report(&db).unwrap().levels[0].keys, 4);

    let with_prefix = |read, prefix| rows(ScanIterator::prefix(&db, read, prefix).unwrap());
    let blocks = || {
        options.get_ticker_count(Ticker::BlockCacheDataHit)
            + options.get_ticker_count(Ticker::BlockCacheDataMiss)
    };
    let before = blocks();
    assert_eq!(with_prefix(ReadOptions::default(), "b/"), "");
    assert_eq!(blocks(), before);

    let snapshot = db.snapshot();
    db.put("c/2", "").unwrap();
    assert_eq!(with_prefix(ReadOptions::default(), "c/"), "c/1=old c/2= ");
    let mut earlier = ReadOptions::default();
    earlier.set_snapshot(&snapshot);
    earlier.set_iterate_lower_bound("c/2");
    assert_eq!(with_prefix(earlier, "c/"), "c/2=old ");
}

#[test]
fn a_range_of_a_column_family_stays_in_its_bounds() {
    let folder = tempdir().unwrap();
    let mut options = Options::default();
    options.create_if_missing(true);
    options.create_missing_column_families(true);
    let refused = use_scan_filter(&mut options, "lengths:0").unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::InvalidArgument);
    use_scan_filter(&mut options, "lengths:1").unwrap();
    let db = DB::open_cf_with_opts(&options, &folder, [("other", options.clone())]).unwrap();
    let family = db.cf_handle("other").unwrap();
    for key in ["a", "b", "c", "d"] {
        db.put_cf(&family, key, key).unwrap();
    }
    db.flush_cf(&family).unwrap();

    let mut scan = ScanIterator::range_cf(&db, &family, ReadOptions::default(), "b", "d").unwrap();
    scan.seek_for_prev("z");
    assert_eq!(scan.key(), Some(&b"c"[..]));
    scan.seek("a");
    assert_eq!(scan.key(), Some(&b"b"[..]));
    scan.prev();
    scan.prev();
    assert!(!scan.valid());
    scan.seek_to_last();
    assert_eq!(scan.value(), Some(&b"c"[..]));

    let prefix = ScanIterator::prefix_cf(&db, &family, ReadOptions::default(), "d");
    assert_eq!(rows(prefix.unwrap()), "d=d ");
    let default = ScanIterator::range(&db, ReadOptions::default(), "a", "z");
    assert_eq!(rows(default.unwrap()), "");
}
