//! A database under changing policies, against one that has no filter.

use std::ops::Bound;
use std::sync::Arc;
use std::time::Duration;

use bloomline_slatedb::{point_policy, scan_policy, ErrorKind};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use slatedb::bytes::Bytes;
use slatedb::config::{CompactorOptions, FlushOptions, FlushType, ScanOptions};
use slatedb::object_store::local::LocalFileSystem;
use slatedb::{
    BloomFilterPolicy, Db, DbIterator, FilterPolicy, FilterQuery, IterationOrder, KeyValue,
    Settings, WriteBatch,
};
use tempfile::TempDir;

type Policies = Vec<Arc<dyn FilterPolicy>>;

async fn open(folder: &TempDir, name: &str, policies: Policies) -> Db {
    let often = Duration::from_millis(20);
    let mut compactor = CompactorOptions {
        poll_interval: often,
        commit_compacted_interval: often,
        ..CompactorOptions::default()
    };
    compactor.worker.as_mut().unwrap().compactions_poll_interval = often;
    let settings = Settings {
        min_filter_keys: 0,
        manifest_poll_interval: often,
        compactor_options: Some(compactor),
        ..Settings::default()
    };
    let store = Arc::new(LocalFileSystem::new_with_prefix(folder).unwrap());
    let builder = Db::builder(name, store).with_settings(settings);
    builder
        .with_filter_policies(policies)
        .build()
        .await
        .unwrap()
}

/// Short, and of few distinct bytes, so that keys often share prefixes.
fn any_key(random: &mut StdRng) -> Vec<u8> {
    let length = random.random_range(1..6);
    let mut byte = || b"\0\x01\x03/0a\xfe\xff"[random.random_range(0..8)];
    (0..length).map(|_| byte()).collect()
}

fn any_range(random: &mut StdRng) -> (Bound<Vec<u8>>, Bound<Vec<u8>>) {
    let low = any_key(random);
    let mut high = low.clone();
    match high.last_mut() {
        Some(last) if *last < 0xf0 && random.random() => *last += random.random_range(1..4),
        _ => high.extend(any_key(random)),
    }
    let mut bound = |key| match random.random_range(0..41) {
        0 => Bound::Unbounded,
        1..21 => Bound::Included(key),
        _ => Bound::Excluded(key),
    };
    (bound(low), bound(high))
}

async fn rows(scan: Result<DbIterator, slatedb::Error>) -> Vec<(Bytes, Bytes)> {
    let (mut scan, mut rows) = (scan.unwrap(), Vec::new());
    while let Some(KeyValue { key, value, .. }) = scan.next().await.unwrap() {
        rows.push((key, value));
    }
    rows
}

async fn write_a_file(databases: [&Db; 2], random: &mut StdRng) {
    let mut batch = WriteBatch::new();
    for _ in 0..100 {
        batch.put(any_key(random), random.random::<u64>().to_be_bytes());
        batch.delete(any_key(random));
    }
    for db in databases {
        db.write(batch.clone()).await.unwrap();
        let flush_type = FlushType::MemTable;
        let flushed = db.flush_with_options(FlushOptions { flush_type });
        flushed.await.unwrap();
    }
}

async fn compare(ours: &Db, plain: &Db, random: &mut StdRng) {
    let key = any_key(random);
    assert_eq!(
        ours.get(&key).await.unwrap(),
        plain.get(&key).await.unwrap()
    );
    assert_eq!(
        rows(ours.scan_prefix(&key, ..).await).await,
        rows(plain.scan_prefix(&key, ..).await).await,
        "{key:?}"
    );
    let range = any_range(random);
    assert_eq!(
        rows(ours.scan_prefix(&key, range.clone()).await).await,
        rows(plain.scan_prefix(&key, range.clone()).await).await,
        "{key:?} {range:?}"
    );
    let mut options = ScanOptions::default();
    if random.random() {
        options.order = IterationOrder::Descending;
    }
    assert_eq!(
        rows(ours.scan_with_options(range.clone(), &options).await).await,
        rows(plain.scan_with_options(range.clone(), &options).await).await,
        "{range:?}"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn switching_to_bloomline_and_back_loses_no_row() {
    let bloom = || Arc::new(BloomFilterPolicy::new(10)) as Arc<dyn FilterPolicy>;
    let points = |rate| point_policy(rate).unwrap();
    let scans = |rule| scan_policy(rule).unwrap();
    let lives = [
        vec![bloom()],
        vec![points(0.01), scans("lengths:1+2+4")],
        vec![points(0.5), scans("delimiter:/"), bloom()],
        vec![scans("lengths:3+5+6,bits:12")],
        vec![bloom()],
        vec![points(1e-6), scans("delimiter:0x00")],
    ];
    let folder = TempDir::new().unwrap();
    let mut random = StdRng::seed_from_u64(1);
    let plain = open(&folder, "plain", vec![]).await;
    let mut compacted = false;
    for policies in lives {
        let ours = open(&folder, "ours", policies).await;
        for _ in 0..3 {
            write_a_file([&ours, &plain], &mut random).await;
            for _ in 0..40 {
                compare(&ours, &plain, &mut random).await;
            }
        }
        compacted |= !ours.manifest().compacted().is_empty();
        ours.close().await.unwrap();
    }
    assert!(compacted);
    plain.close().await.unwrap();
}

#[test]
fn a_damaged_filter_answers_maybe_and_is_written_back_unchanged() {
    for policy in [point_policy(0.01), scan_policy("lengths:1")] {
        let policy = policy.unwrap();
        let mut bytes = Vec::new();
        policy.builder().build().encode(&mut bytes);
        let query = FilterQuery::point(Bytes::from("key"));
        assert!(!policy.decode(&bytes).might_match(&query));

        let damaged = policy.decode(&bytes[1..]).clamp_allocated_size();
        assert!(damaged.might_match(&query));
        let mut again = Vec::new();
        damaged.encode(&mut again);
        assert_eq!(again, bytes[1..]);
    }
}

#[test]
fn a_faulty_rate_or_rule_is_refused() {
    for policy in [point_policy(10.0), scan_policy("lengths:")] {
        assert_eq!(policy.err().unwrap().kind(), ErrorKind::InvalidArgument);
    }
}
