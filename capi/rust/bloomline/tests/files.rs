//! Filters in files.

#![cfg(feature = "files")]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::{fs, io, panic, thread};

use bloomline::{
    Error, ErrorKind, Filter, FilterFormat, FilterKind, FilterOptions, LoadOptions, SaveOptions,
};
use tempfile::tempdir;

fn filter_of(kind: FilterKind, key: &str) -> Filter {
    let mut filter = Filter::new(&FilterOptions::new(kind, 100_000, 0.01)).unwrap();
    filter.add(key).unwrap();
    filter
}

#[test]
fn a_mapped_filter_outlives_its_replaced_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join(OsStr::from_bytes(b"not UTF-8 \xff"));
    let save = |key| filter_of(FilterKind::Blocked, key).save_file(&path, &SaveOptions::default());
    save("old").unwrap();
    // SAFETY: The file is only replaced.
    let mapped = unsafe { Filter::map_file(&path, &LoadOptions::default()) }.unwrap();
    save("new").unwrap();
    assert!(mapped.read_only() && mapped.may_contain("old") && !mapped.may_contain("new"));

    let mut loaded = Filter::load_file(&path, &LoadOptions::default()).unwrap();
    assert_eq!(
        (loaded.add("new"), loaded.add("old")),
        (Ok(false), Ok(true))
    );
}

#[test]
fn an_opened_filter_outlives_a_write_into_its_file() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("filter");
    let filter = filter_of(FilterKind::Blocked, "key");
    filter.save_file(&path, &SaveOptions::default()).unwrap();
    let opened = Filter::open_file(&path, &LoadOptions::default()).unwrap();
    fs::write(&path, "").unwrap();
    assert!(opened.read_only() && opened.may_contain("key"));
}

#[test]
fn writers_lose_none_of_each_others_keys() {
    let folder = tempdir().unwrap();
    let path = &folder.path().join("filter");
    let (save, load) = (&SaveOptions::default(), &LoadOptions::default());
    let stale = filter_of(FilterKind::Blocked, "key");
    stale.save_file(path, save).unwrap();
    thread::scope(|scope| {
        for key in 0..8 {
            scope
                .spawn(move || assert!(Filter::update_file(path, load, |f| f.add([key])).unwrap()));
        }
    });
    let error = stale.save_file(path, save).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Conflict);
    let filter = Filter::open_file(path, load).unwrap();
    assert!((0..8).all(|key| filter.may_contain([key])));
}

#[test]
fn an_update_saves_only_if_its_change_succeeds() {
    let folder = tempdir().unwrap();
    let path = &folder.path().join("filter");
    let load = &LoadOptions::default();
    let missing = Filter::update_file(path, load, |f| f.add("key")).unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::Io(io::ErrorKind::NotFound));

    let filter = filter_of(FilterKind::Blocked, "key");
    filter.save_file(path, &SaveOptions::default()).unwrap();
    let before = fs::read(path).unwrap();
    let failed = Filter::update_file(path, load, |f| f.add("new").and_then(|_| f.remove("new")));
    assert!(failed.unwrap_err().to_string().contains("counting"));
    let panics = |f: &mut Filter| f.add("new").map(|_| panic!("on purpose"));
    assert!(panic::catch_unwind(|| Filter::update_file::<(), _>(path, load, panics)).is_err());
    assert_eq!(fs::read(path).unwrap(), before);

    let other = filter_of(FilterKind::Counting, "other");
    let bytes = other.save(FilterFormat::Container).unwrap();
    let swap = |f: &mut Filter| Filter::open(bytes.clone(), load).map(|opened| *f = opened);
    Filter::update_file::<_, Error>(path, load, swap).unwrap();
    assert_eq!(fs::read(path).unwrap(), bytes);
}

#[test]
fn a_save_keeps_another_kind_of_file_or_a_far_larger_filter() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("filter");
    let mut options = SaveOptions::default();
    let filter = filter_of(FilterKind::Blocked, "key");
    let empty = Filter::new(&FilterOptions::new(FilterKind::Blocked, 10, 0.01)).unwrap();
    let save =
        |filter: &Filter, options: &_| filter.save_file(&path, options).map_err(|e| e.kind());

    fs::write(&path, "a key\n").unwrap();
    assert_eq!(save(&filter, &options), Err(ErrorKind::UnknownFormat));
    options.force = true;
    assert_eq!(save(&filter, &options), Ok(()));
    assert_eq!(save(&empty, &options), Err(ErrorKind::LimitExceeded));
    options.min_keys = Some(2);
    assert_eq!(save(&filter, &options), Err(ErrorKind::LimitExceeded));
    options.min_keys = Some(0);
    assert_eq!(save(&empty, &options), Ok(()));
}

#[test]
fn options_choose_the_format_and_lz4() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("filter");
    let filter = filter_of(FilterKind::Classic, "key");
    let (mut save, mut load) = (SaveOptions::default(), LoadOptions::default());

    save.lz4 = true;
    filter.save_file(&path, &save).unwrap();
    assert!(fs::metadata(&path).unwrap().len() < filter.stats().bytes / 50);
    assert!(Filter::load_file(&path, &load).unwrap().may_contain("key"));

    (save.lz4, save.format, load.format) = (false, FilterFormat::Guava, FilterFormat::Guava);
    filter.save_file(&path, &save).unwrap();
    assert_eq!(fs::read(&path).unwrap(), filter.save(save.format).unwrap());
    assert!(Filter::load_file(&path, &load).unwrap().may_contain("key"));
}

#[test]
fn errors_name_the_path_and_have_a_kind() {
    let folder = tempdir().unwrap();
    let filter = filter_of(FilterKind::Blocked, "key");
    let saved = filter.save(FilterFormat::Container).unwrap();
    fs::write(folder.path().join("short"), &saved[..saved.len() / 2]).unwrap();
    let not_found = ErrorKind::Io(io::ErrorKind::NotFound);
    for (name, kind) in [
        ("missing", not_found),
        ("short", ErrorKind::Corruption),
        ("short\0", ErrorKind::InvalidArgument),
    ] {
        let error =
            Filter::load_file(folder.path().join(name), &LoadOptions::default()).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().contains(name), "{error}");
    }
    let saved = filter.save_file(folder.path().join("no/folder"), &SaveOptions::default());
    assert_eq!(saved.unwrap_err().kind(), not_found);
}
