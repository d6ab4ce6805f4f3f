//! The filters that change.

use std::io::{self, Write};
use std::panic::{self, RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::thread;

use bloomline::FilterFormat::{Container, Guava};
use bloomline::FilterKind::{self, Blocked, Classic, Concurrent, Counting, Frozen, Scalable};
use bloomline::{
    hash, ConcurrentFilter, ErrorKind, Filter, FilterHolder, FilterOptions, LoadOptions, Reader,
    Result,
};

const KINDS: [FilterKind; 5] = [Blocked, Concurrent, Classic, Counting, Scalable];

fn keys(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|i| format!("{prefix}{i}")).collect()
}

fn filter(kind: FilterKind, keys: &[String]) -> Filter {
    let mut filter = Filter::new(&FilterOptions::new(kind, 5000, 0.01)).unwrap();
    filter.add_batch(keys, None).unwrap();
    filter
}

fn holds_all(filter: &Filter, keys: &[String]) -> bool {
    keys.iter().all(|key| filter.may_contain(key))
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.err().expect("the call succeeded");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

#[test]
fn each_kind_keeps_its_keys_and_reports_its_state() {
    let (present, absent) = (keys("in", 5000), keys("out", 50_000));
    for kind in KINDS {
        let mut filter = filter(kind, &present);
        assert!(holds_all(&filter, &present));
        let mut answers = vec![true; absent.len()];
        filter.may_contain_batch(&absent, &mut answers);
        assert!(absent
            .iter()
            .map(|key| filter.may_contain(key))
            .eq(answers.clone()));
        assert!(
            answers.iter().filter(|&&maybe| maybe).count() < 650,
            "{kind:?}"
        );

        let stats = filter.stats();
        assert_eq!(
            (stats.kind, filter.kind(), stats.target_rate),
            (kind, kind, 0.01)
        );
        assert!((4800..5200).contains(&stats.estimated_keys), "{stats:?}");
        assert!(
            stats.rate < 0.012 && stats.fill > 0.3 && !stats.saturated,
            "{stats:?}"
        );
        filter.add_batch(&absent, None).unwrap();
        assert_eq!(filter.stats().saturated, kind != Scalable);
    }
}

#[test]
fn every_way_of_adding_gives_the_same_filter_and_answers() {
    let keys = [keys("key", 300), keys("key", 400)].concat();
    let hashes: Vec<u64> = keys.iter().map(hash).collect();
    for kind in [Blocked, Concurrent, Counting, Scalable] {
        let mut filters = [(); 4].map(|()| filter(kind, &[]));
        let [by_key, by_hash, by_keys, by_hashes] = &mut filters;
        let expected: Vec<bool> = keys.iter().map(|key| by_key.add(key).unwrap()).collect();
        assert_eq!(expected.iter().filter(|&&new| new).count(), 400);
        assert!(hashes
            .iter()
            .map(|&hash| by_hash.add_hash(hash).unwrap())
            .eq(expected.clone()));
        let (mut first, mut second) = ([false; 700], [false; 700]);
        by_keys.add_batch(&keys, Some(&mut first)).unwrap();
        by_hashes
            .add_hash_batch(&hashes, Some(&mut second))
            .unwrap();
        assert!(first == *expected && second == *expected);

        by_key.may_contain_hash_batch(&hashes, &mut first);
        assert_eq!(first, [true; 700]);
        assert!(by_key.may_contain_hash(hashes[0]) && !by_key.may_contain_hash(hash("other")));
        let saved = filters.map(|filter| filter.save(Container).unwrap());
        assert!(saved.iter().all(|bytes| *bytes == saved[0]));
    }
}

#[test]
fn removing_merging_and_freezing() {
    let (left, right) = (keys("left", 100), keys("right", 100));
    let mut counting = filter(Counting, &left);
    counting.merge(&filter(Counting, &right)).unwrap();
    assert!(left.iter().all(|key| counting.remove(key).unwrap()));
    assert_eq!(counting.remove("left0"), Ok(false));
    assert!(holds_all(&counting, &right));

    let block = counting.freeze().unwrap();
    assert!(Reader::open(&block).unwrap().may_contain("right0"));
    let frozen = Filter::open_block(block).unwrap();
    assert!(frozen.kind() == Frozen && holds_all(&frozen, &right));
}

#[test]
fn refusals_name_their_cause() {
    let invalid = ErrorKind::InvalidArgument;
    let mut classic = filter(Classic, &[]);
    assert_refused(classic.add_hash(1), invalid, "not hashes");
    assert_refused(classic.add_hash_batch(&[1], None), invalid, "not hashes");
    assert_refused(classic.remove("key"), invalid, "counting");
    assert_refused(classic.merge(&filter(Blocked, &[])), invalid, "kinds");
    assert_refused(ConcurrentFilter::try_from(classic), invalid, "concurrent");

    let saved = filter(Concurrent, &[]).save(Container).unwrap();
    let mut opened = Filter::open(saved, &LoadOptions::default()).unwrap();
    assert_refused(opened.add("key"), invalid, "read-only");
    assert_refused(opened.add_batch(&["key"], None), invalid, "read-only");
    assert_refused(ConcurrentFilter::try_from(opened), invalid, "read-only");

    // In C, these zeros would mean the defaults.
    assert_refused(ConcurrentFilter::new(100, 0.0), invalid, "rate");
    let mut options = FilterOptions::new(Blocked, 100, 0.01);
    options.max_bytes = 0;
    assert_refused(Filter::new(&options), ErrorKind::LimitExceeded, "limit");
    assert_eq!(Filter::plan(&options).unwrap().capacity, 100);
}

#[test]
fn each_kind_survives_saving() {
    let (keys, options) = (keys("key", 12_000), LoadOptions::default());
    for kind in KINDS {
        let filter = filter(kind, &keys);
        let mut saved = filter.save(Container).unwrap();
        let mut streamed = Vec::new();
        filter.save_to(&mut streamed, Container).unwrap();
        assert_eq!(streamed, saved);
        for (copy, read_only) in [
            (Filter::load(&saved, &options), false),
            (
                Filter::load_from(&saved[..], saved.len() as u64, &options),
                false,
            ),
            (Filter::open(streamed, &options), true),
        ] {
            let copy = copy.unwrap();
            assert_eq!(
                (copy.read_only(), copy.stats()),
                (read_only, filter.stats())
            );
            assert!(holds_all(&copy, &keys));
        }

        let middle = saved.len() / 2;
        saved[middle] ^= 1;
        assert_refused(
            Filter::load(&saved, &options),
            ErrorKind::Corruption,
            "checksum",
        );
        let mut trusting = options.clone();
        trusting.skip_checksum = true;
        assert!(Filter::load(&saved, &trusting).is_ok());
    }
    let mut guava = options;
    guava.format = Guava;
    let saved = filter(Classic, &keys).save(Guava).unwrap();
    assert!(holds_all(&Filter::load(&saved, &guava).unwrap(), &keys));
}

#[test]
fn errors_and_panics_of_streams_reach_the_caller() {
    struct Panics;
    impl Write for Panics {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            panic::resume_unwind(Box::new(42))
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let filter = filter(Blocked, &[]);
    let full = filter.save_to(&mut [0; 100][..], Container).unwrap_err();
    assert_eq!(full.kind(), ErrorKind::Io(io::ErrorKind::WriteZero));
    let saved = filter.save(Container).unwrap();
    let short = Filter::load_from(&saved[..200], saved.len() as u64, &LoadOptions::default());
    assert_eq!(
        short.unwrap_err().kind(),
        ErrorKind::Io(io::ErrorKind::UnexpectedEof)
    );
    let payload = panic::catch_unwind(|| filter.save_to(Panics, Container)).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&42));
}

#[test]
fn threads_add_beside_probes_saves_and_swaps() {
    let keys = keys("key", 4000);
    let shared = Arc::new(ConcurrentFilter::try_from(filter(Concurrent, &keys[..800])).unwrap());
    let holder = FilterHolder::new(ConcurrentFilter::new(1, 0.5).unwrap());
    holder.swap(shared.clone());
    let hashes: Vec<u64> = keys[1600..2400].iter().map(hash).collect();
    thread::scope(|scope| {
        scope.spawn(|| {
            keys[800..1600]
                .iter()
                .for_each(|key| _ = holder.get().add(key))
        });
        scope.spawn(|| {
            hashes[..400]
                .iter()
                .for_each(|&hash| _ = shared.add_hash(hash))
        });
        scope.spawn(|| shared.add_hash_batch(&hashes[400..], None));
        scope.spawn(|| shared.add_batch(&keys[2400..3200], None));
        scope.spawn(|| shared.merge(&filter(Blocked, &keys[3200..])).unwrap());
        for _ in 0..50 {
            let saved = holder.swap(shared.clone()).save(Container).unwrap();
            let copy = Filter::load(&saved, &LoadOptions::default()).unwrap();
            assert!(holds_all(&copy, &keys[..800]) && holds_all(&shared, &keys[..800]));
        }
    });
    assert_eq!(shared.freeze(), filter(Blocked, &keys).freeze());
}

const fn crosses_threads<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
const _: () = crosses_threads::<(Filter, ConcurrentFilter, FilterHolder)>();
