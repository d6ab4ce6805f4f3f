//! Building and probing blocks.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::thread;

use bloomline::{hash, Builder, ErrorKind, Layout, Reader, Sizing, SortedRun};

const LAYOUTS: [Layout; 2] = [Layout::Bloom, Layout::Compact];

fn keys(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|i| format!("{prefix}{i}")).collect()
}

fn builder(layout: Layout) -> Builder {
    Builder::new(&Sizing::for_rate(layout, 0.01).unwrap()).unwrap()
}

fn block(layout: Layout, keys: &[String]) -> Vec<u8> {
    let mut builder = builder(layout);
    builder.extend(keys);
    builder.finish().unwrap()
}

#[test]
fn keeps_every_key_at_the_rate_asked_for() {
    let (present, absent) = (keys("in", 20_000), keys("out", 100_000));
    for layout in LAYOUTS {
        let block = block(layout, &present);
        let reader = Reader::open(&block).unwrap();
        assert!(present.iter().all(|key| reader.may_contain(key)));
        let maybes = absent.iter().filter(|key| reader.may_contain(key)).count();
        assert!((800..1200).contains(&maybes), "{layout:?}: {maybes}");

        let info = reader.info();
        assert_eq!(info.format_version, bloomline::format_version());
        assert_eq!((info.layout, info.key_count), (layout, 20_000));
        assert_eq!(info.size, block.len());
        assert!((0.009..0.011).contains(&info.expected_rate), "{info:?}");
    }
}

#[test]
fn every_way_of_adding_writes_the_same_block() {
    let mut keys = keys("key", 1000);
    keys.extend([String::new(), "\0".into(), "long".repeat(1000)]);
    let hashes: Vec<u64> = keys.iter().map(hash).collect();
    for layout in LAYOUTS {
        let expected = block(layout, &keys);
        let mut builder = builder(layout);
        builder.add_batch(&keys);
        assert_eq!(builder.key_count(), 1003);
        assert_eq!(builder.finish().unwrap(), expected);
        builder.add_hash_batch(&hashes);
        assert_eq!(builder.finish().unwrap(), expected);
        builder.add("dropped");
        builder.reset();
        hashes.iter().for_each(|&hash| builder.add_hash(hash));
        assert_eq!(builder.finish().unwrap(), expected);
    }
}

#[test]
fn every_way_of_probing_gives_the_same_answers() {
    let all = keys("key", 1000);
    let every_third: Vec<_> = all.iter().step_by(3).cloned().collect();
    for layout in LAYOUTS {
        let block = block(layout, &every_third);
        let reader = Reader::open(&block).unwrap();
        for count in [0, 1, 127, 128, 129, 1000] {
            let keys = &all[..count];
            let hashes: Vec<u64> = keys.iter().map(hash).collect();
            let expected: Vec<bool> = keys.iter().map(|key| reader.may_contain(key)).collect();
            let opposite: Vec<bool> = expected.iter().map(|answer| !answer).collect();

            let by_hash = hashes.iter().map(|&hash| reader.may_contain_hash(hash));
            assert!(by_hash.eq(expected.clone()));
            let mut answers = opposite.clone();
            reader.may_contain_batch(keys, &mut answers);
            assert_eq!(answers, expected);
            answers = opposite;
            reader.may_contain_hash_batch(&hashes, &mut answers);
            assert_eq!(answers, expected);
        }
    }
}

#[test]
#[should_panic(expected = "each key needs one answer")]
fn a_batch_with_too_few_answers_panics() {
    let block = block(Layout::Bloom, &[]);
    let reader = Reader::open(&block).unwrap();
    reader.may_contain_hash_batch(&[1, 2], &mut [false]);
}

#[test]
fn a_short_buffer_is_refused_and_the_keys_stay() {
    let mut builder = builder(Layout::Compact);
    builder.add("apple");
    let size = builder.prepare().unwrap();
    let mut buffer = vec![0; size + 9];
    for short in [0, size - 1] {
        let error = builder.finish_into(&mut buffer[..short]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BufferTooSmall);
    }
    assert_eq!(builder.finish_into(&mut buffer[1..]), Ok(size));
    let unaligned = &buffer[1..=size];
    assert!(Reader::open(unaligned).unwrap().may_contain("apple"));
}

#[test]
fn bad_blocks_are_told_apart() {
    let refusal = |block: &[u8]| Reader::open(block).unwrap_err().kind();
    let block = block(Layout::Bloom, &keys("key", 1000));
    assert_eq!(refusal(&[]), ErrorKind::UnknownFormat);
    assert_eq!(refusal(&block[..block.len() - 1]), ErrorKind::UnknownFormat);
    assert_eq!(refusal(&block[64..]), ErrorKind::Corruption);

    let mut builder = Builder::with_key_transform(&Sizing::default(), 7).unwrap();
    builder.add("apple");
    let block = builder.finish().unwrap();
    assert_eq!(refusal(&block), ErrorKind::TransformMismatch);
    let reader = Reader::open_with_key_transform(&block, 7).unwrap();
    assert!(reader.may_contain("apple"));
}

#[test]
fn sizings_follow_the_model_and_name_their_range() {
    let bloom = Sizing::default();
    assert_eq!(
        (bloom.layout(), bloom.bits_per_key()),
        (Layout::Bloom, 10.0)
    );
    let mut builder = Builder::new(&bloom).unwrap();
    builder.extend(keys("key", 5000));
    let bytes = bloom.estimate_bytes(5000);
    assert_eq!(builder.prepare().unwrap() as u64, bytes);
    assert!((5000..5100).contains(&bloom.estimate_keys(bytes)));

    let (upper, last) = (
        bloom.for_run(SortedRun::Upper),
        bloom.for_run(SortedRun::Last),
    );
    assert!(upper.rate() < bloom.rate() / 4.0 && upper.bits_per_key() <= 10.0);
    assert!(last.rate() <= bloom.rate() * 1.01 && last.bits_per_key() < 7.5);
    assert_eq!(last.layout(), Layout::Compact);

    for bits in [0.5, 65.0, f64::NAN] {
        let error = Sizing::for_bits_per_key(Layout::Compact, bits).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert!(error.to_string().contains("64"), "{error}");
    }
}

#[test]
fn an_owning_reader_holds_its_block_until_the_last_clone_goes() {
    let keys = keys("key", 1000);
    let block: Arc<[u8]> = block(Layout::Compact, &keys).into();
    let watcher = Arc::downgrade(&block);
    let reader = Reader::open_owned(block).unwrap();
    let clone = reader.clone();
    drop(reader);
    assert_eq!(watcher.strong_count(), 1);
    thread::scope(|scope| {
        for part in keys.chunks(250) {
            scope.spawn(|| assert!(part.iter().all(|key| clone.may_contain(key))));
        }
    });
    drop(clone);
    assert_eq!(watcher.strong_count(), 0);
}

#[test]
fn versions_are_reported() {
    assert_eq!(bloomline::version(), env!("CARGO_PKG_VERSION"));
    assert!(["portable", "avx2", "avx512", "neon"].contains(&bloomline::instruction_set()));
}

const fn crosses_threads<T: Send + Sync + UnwindSafe + RefUnwindSafe>() {}
const _: () = crosses_threads::<(Builder, Reader, Sizing, bloomline::Error)>();
