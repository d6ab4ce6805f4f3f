//! The policy in a real database.

use std::fs;

use bloomline_rocksdb::{
    get_report, get_report_cf, register, use_filter, verify_db, verify_db_cf, verify_db_spec,
    verify_db_spec_cf, verify_options, verify_options_spec, Budget, ErrorKind,
};
use rocksdb::statistics::Ticker;
use rocksdb::{BlockBasedOptions, Cache, Env, Options, DB};
use tempfile::{tempdir, TempDir};

const KEYS: u64 = 10_000;

fn new_options() -> Options {
    let mut options = Options::default();
    options.create_if_missing(true);
    options.create_missing_column_families(true);
    options
}

fn options_with(spec: &str) -> Options {
    let mut options = new_options();
    use_filter(&mut options, spec, 0).unwrap();
    options
}

/// Writes one file of the even numbers.
fn fill(db: &DB) {
    for i in 0..KEYS {
        db.put((2 * i).to_be_bytes(), "value").unwrap();
    }
    db.flush().unwrap();
}

fn open_with_latest_options(folder: &TempDir) -> DB {
    let (env, cache) = (Env::new().unwrap(), Cache::new_lru_cache(1 << 20));
    let (options, families) = Options::load_latest(folder, env, false, cache).unwrap();
    DB::open_cf_descriptors(&options, folder, families).unwrap()
}

#[test]
fn each_policy_keeps_every_key_and_saves_reads() {
    for spec in [
        "bloomline.bloom:10",
        "bloomline.compact:10",
        "bloomline.auto:10",
    ] {
        let folder = tempdir().unwrap();
        let mut options = options_with(spec);
        options.enable_statistics();
        verify_options(&options).unwrap();
        let db = DB::open(&options, &folder).unwrap();
        verify_db(&db).unwrap();
        verify_db_spec(&db, spec).unwrap();
        verify_options_spec(&options, spec).unwrap();
        for other in [
            verify_db_spec(&db, "bloomline.auto:9"),
            verify_options_spec(&options, "bloomline.auto:9"),
        ] {
            assert_eq!(other.unwrap_err().kind(), ErrorKind::NotInForce);
        }
        fill(&db);

        for i in 0..2 * KEYS {
            assert_eq!(db.get(i.to_be_bytes()).unwrap().is_some(), i % 2 == 0);
        }
        let saved = options.get_ticker_count(Ticker::BloomFilterUseful);
        assert!(saved > KEYS * 98 / 100, "{spec}: {saved}");
        let found = db.multi_get((0..KEYS).map(|i| (2 * i).to_be_bytes()));
        assert!(found.into_iter().all(|value| value.unwrap().is_some()));

        let report = get_report(&db).unwrap();
        assert_eq!((report.files, report.bloomline_files), (1, 1));
        assert_eq!((report.keys, report.files_without_filter), (KEYS, 0));
        assert!((KEYS * 7..KEYS * 11).contains(&(report.bytes * 8)));
        assert!(report.expected_rate.unwrap() < 0.011, "{report:?}");
        assert!(report.observed_rate.unwrap() < 0.015, "{report:?}");
    }
}

#[test]
fn a_faulty_spec_is_refused_and_changes_nothing() {
    let mut options = options_with("bloomline.auto:10");
    for (spec, cause) in [
        ("bloomline.auto:99", "64"),
        ("bloomline.atuo:10", "atuo"),
        ("blomline.auto:10", "blomline"),
        ("bloomline.auto:10\0,last:none", "NUL"),
    ] {
        let error = use_filter(&mut options, spec, 0).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert!(error.to_string().contains(cause), "{error}");
    }
    let error = use_filter(&mut options, "bloomline.auto:10", 1 << 20).unwrap_err();
    assert!(error.to_string().contains("must be 0"), "{error}");
    verify_options(&options).unwrap();
}

#[test]
fn a_custom_comparator_needs_a_transform() {
    let folder = tempdir().unwrap();
    let mut options = options_with("bloomline.auto:10");
    options.set_comparator("custom", Box::new(<[u8]>::cmp));
    let error = DB::open(&options, &folder).unwrap_err();
    assert!(error.to_string().contains("transform:none"), "{error}");
    let budget = Budget::new("bloomline.budget:6").unwrap();
    assert!(budget.apply(&mut options).is_err());
    use_filter(&mut options, "bloomline.auto:10,transform:none", 0).unwrap();
    DB::open(&options, &folder).unwrap();
}

#[test]
fn a_policy_dropped_from_an_option_string_is_an_error() {
    register().unwrap();
    let verify = |spec: &str| {
        let text = format!("block_based_table_factory={{filter_policy={spec}}}");
        verify_options(&new_options().get_options_from_string(text).unwrap())
    };
    verify("bloomline.auto:10").unwrap();
    let error = verify("blomline.auto:10").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotInForce);
}

#[test]
fn a_policy_dropped_from_an_options_file_is_an_error() {
    let folder = tempdir().unwrap();
    drop(DB::open(&options_with("bloomline.auto:10"), &folder).unwrap());
    verify_db(&open_with_latest_options(&folder)).unwrap();

    for entry in fs::read_dir(&folder).unwrap() {
        let entry = entry.unwrap();
        if entry.file_name().to_string_lossy().starts_with("OPTIONS") {
            let text = fs::read_to_string(entry.path()).unwrap();
            fs::write(entry.path(), text.replace("bloomline.", "blomline.")).unwrap();
        }
    }
    let error = verify_db(&open_with_latest_options(&folder)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotInForce);
}

#[test]
fn a_policy_undone_by_a_later_call_is_an_error() {
    let folder = tempdir().unwrap();
    let mut options = options_with("bloomline.auto:10");
    options.set_block_based_table_factory(&BlockBasedOptions::default());
    let db = DB::open(&options, &folder).unwrap();
    assert_eq!(verify_db(&db).unwrap_err().kind(), ErrorKind::NotInForce);
    fill(&db);
    let report = get_report(&db).unwrap();
    assert_eq!(
        (report.files_without_filter, report.bloomline_files),
        (1, 0)
    );
    assert_eq!((report.expected_rate, report.observed_rate), (None, None));
    assert!(
        report.warnings[0].contains("without a filter"),
        "{report:?}"
    );
}

#[test]
fn column_families_are_checked_one_by_one() {
    let folder = tempdir().unwrap();
    let options = options_with("bloomline.auto:10");
    let families = [("ours", options.clone()), ("plain", new_options())];
    let db = DB::open_cf_with_opts(&options, &folder, families).unwrap();
    for (name, in_force) in [("ours", true), ("plain", false)] {
        let family = db.cf_handle(name).unwrap();
        assert_eq!(verify_db_cf(&db, &family).is_ok(), in_force);
        let exact = verify_db_spec_cf(&db, &family, "bloomline.auto:10");
        assert_eq!(exact.is_ok(), in_force);
        db.put_cf(&family, "key", "value").unwrap();
        db.flush_cf(&family).unwrap();
        let report = get_report_cf(&db, &family).unwrap();
        assert_eq!((report.files, report.bloomline_files), (1, in_force.into()));
    }
    // The crate opens an unlisted default family with default options.
    assert_eq!(verify_db(&db).unwrap_err().kind(), ErrorKind::NotInForce);
}

#[test]
fn a_budget_moves_memory_to_the_family_that_misses() {
    let folder = tempdir().unwrap();
    let budget = Budget::new("bloomline.budget:5").unwrap();
    let mut options = new_options();
    let families = ["cold", "hot"].map(|name| {
        let mut family = Options::default();
        budget.apply_cf(&mut options, name, &mut family).unwrap();
        (name, family)
    });
    let db = DB::open_cf_with_opts(&options, &folder, families).unwrap();
    let handles = ["cold", "hot"].map(|name| db.cf_handle(name).unwrap());
    for family in &handles {
        for i in 0..KEYS {
            db.put_cf(family, (2 * i).to_be_bytes(), "value").unwrap();
        }
        db.flush_cf(family).unwrap();
    }
    for i in 0..100_000_u64 {
        let absent = [(2 * (i % KEYS)).to_be_bytes(), i.to_be_bytes()].concat();
        assert_eq!(db.get_cf(&handles[1], absent).unwrap(), None);
    }

    let rewritten = budget.rewrite_worst_files_cf(&db, &handles, u64::MAX);
    assert_eq!(rewritten.unwrap(), 0);
    let report = budget.report(&db).unwrap();
    let (cold, hot) = (&report.levels[0], &report.levels[1]);
    assert_eq!((hot.column_family.as_str(), hot.keys), ("hot", KEYS));
    assert!(hot.bits_per_key > cold.bits_per_key + 3.0);
    assert!(report.used_bytes <= report.budget_bytes);
    assert_eq!(report.warnings, [""; 0]);

    let not_under_it = budget.rewrite_worst_files(&db, 1).unwrap_err();
    assert_eq!(not_under_it.kind(), ErrorKind::NotInForce);
    let faulty = Budget::new("bloomline.budget:512MB").unwrap_err();
    assert_eq!(faulty.kind(), ErrorKind::InvalidArgument);
}
