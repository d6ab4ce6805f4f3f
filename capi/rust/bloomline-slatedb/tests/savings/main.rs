//! Filter bytes and block requests beside SlateDB's own Bloom filter. These are
//! counts, not times, so they repeat. `--nocapture` prints them.

mod counting_store;

use std::sync::atomic::Ordering;
use std::sync::Arc;

use bloomline_slatedb::{point_policy, scan_policy};
use counting_store::CountingStore;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use slatedb::config::{FlushOptions, FlushType, ReadOptions};
use slatedb::db_cache::moka::MokaCache;
use slatedb::object_store::local::LocalFileSystem;
use slatedb::{BloomFilterPolicy, Db, FilterPolicy, Settings, WriteBatch};

const FILES: u64 = 5;
const ROWS: u64 = 100_000;
const DEVICES: u64 = ROWS / 20;

/// An 8-byte device, a 2-byte metric and an 8-byte time. Odd devices have no rows.
fn key(device: u64, metric: u16, time: u64) -> Vec<u8> {
    let (device, time) = (device.to_be_bytes(), time.to_be_bytes());
    [&device[..], &metric.to_be_bytes(), &time].concat()
}

fn any_series(random: &mut StdRng) -> (u64, u16) {
    (
        2 * random.random_range(0..DEVICES),
        random.random_range(0..8),
    )
}

#[derive(Clone, Copy)]
enum Query {
    AbsentKey,
    AbsentDevice,
    Window,
    WindowUnderPrefix,
}

/// Returns whether it found a row.
async fn run(db: &Db, query: Query, random: &mut StdRng) -> bool {
    let (device, metric) = any_series(random);
    let time = random.random_range(0..ROWS);
    let (low, high) = (key(device, metric, time), key(device, metric, time + 600));
    let scan = match query {
        Query::AbsentKey => {
            let options = ReadOptions {
                cache_blocks: false,
                ..ReadOptions::default()
            };
            let absent = key(device, metric, ROWS + time);
            let row = db.get_with_options(absent, &options).await;
            return row.unwrap().is_some();
        }
        Query::AbsentDevice => db.scan_prefix((device + 1).to_be_bytes(), ..).await,
        Query::Window => db.scan(low..high).await,
        Query::WindowUnderPrefix => db.scan_prefix(&low[..10], &low[10..]..&high[10..]).await,
    };
    scan.unwrap().next().await.unwrap().is_some()
}

#[derive(Debug)]
struct Costs {
    bits_per_key: f64,
    // Requests for each query that finds nothing.
    absent_key: f64,
    absent_device: f64,
    window: f64,
    window_under_prefix: f64,
}

async fn measure(name: &str, policies: Vec<Arc<dyn FilterPolicy>>) -> Costs {
    let folder = tempfile::tempdir().unwrap();
    let store = Arc::new(CountingStore {
        files: LocalFileSystem::new_with_prefix(&folder).unwrap(),
        reads: 0.into(),
    });
    let open = || {
        let settings = Settings {
            compactor_options: None,
            garbage_collector_options: None,
            ..Settings::default()
        };
        Db::builder("db", store.clone())
            .with_settings(settings)
            .with_db_cache(Arc::new(MokaCache::new()), 0)
            .with_filter_policies(policies.clone())
            .build()
    };

    let mut random = StdRng::seed_from_u64(1);
    let db = open().await.unwrap();
    for file in 0..FILES {
        let mut batch = WriteBatch::new();
        for time in file * ROWS / FILES..(file + 1) * ROWS / FILES {
            let (device, metric) = any_series(&mut random);
            batch.put(key(device, metric, time), [0; 100]);
        }
        db.write(batch).await.unwrap();
        let flush_type = FlushType::MemTable;
        let flushed = db.flush_with_options(FlushOptions { flush_type });
        flushed.await.unwrap();
    }
    db.close().await.unwrap();

    // The new cache takes every filter and index, but never a data block.
    let db = open().await.unwrap();
    db.get(key(DEVICES, 0, 0)).await.unwrap();
    db.scan(..).await.unwrap().next().await.unwrap();
    let mut requests = async |query, count| {
        let (mut empty, mut reads) = (0.0, 0.0);
        for _ in 0..count {
            store.reads.store(0, Ordering::Relaxed);
            if !run(&db, query, &mut random).await {
                empty += 1.0;
                reads += store.reads.load(Ordering::Relaxed) as f64;
            }
        }
        reads / empty
    };
    let manifest = db.manifest();
    let filter_bytes = manifest.l0().iter().map(|file| file.sst.info.filter_len);
    let costs = Costs {
        bits_per_key: 8.0 * filter_bytes.sum::<u64>() as f64 / ROWS as f64,
        absent_key: requests(Query::AbsentKey, 20_000).await,
        absent_device: requests(Query::AbsentDevice, 1000).await,
        window: requests(Query::Window, 1000).await,
        window_under_prefix: requests(Query::WindowUnderPrefix, 1000).await,
    };
    db.close().await.unwrap();
    println!("{name}: {costs:.4?}");
    costs
}

#[tokio::test]
async fn fewer_bytes_and_requests_than_bloom() {
    let bloom = measure("Bloom", vec![Arc::new(BloomFilterPolicy::new(10))]).await;
    let points = point_policy(0.008).unwrap();
    let alone = measure("points", vec![points.clone()]).await;
    assert!(alone.bits_per_key < 0.75 * bloom.bits_per_key);
    assert!(alone.absent_key < 1.1 * bloom.absent_key);

    // Few rows share 17 bytes, so these prefixes filter Gets too.
    let fine = scan_policy("lengths:17,rate:0.8%").unwrap();
    let fine = measure("scans of one length", vec![fine]).await;
    assert!(fine.bits_per_key < 0.75 * bloom.bits_per_key);
    assert!(fine.absent_key < 1.1 * bloom.absent_key && fine.window < bloom.window / 20.0);

    let scans = scan_policy("lengths:8+10+17").unwrap();
    let both = measure("points and scans", vec![points, scans]).await;
    assert!(both.absent_device < bloom.absent_device / 30.0);
    assert!(both.window < bloom.window / 30.0);
    assert!(both.window_under_prefix < bloom.window_under_prefix / 30.0);
}
