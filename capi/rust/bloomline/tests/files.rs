//! Filters in files.

#![cfg(feature = "files")]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::{fs, io};

use bloomline::{
    ErrorKind, Filter, FilterFormat, FilterKind, FilterOptions, LoadOptions, SaveOptions,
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
    let mapped = unsafe { Filter::open_file(&path, &LoadOptions::default()) }.unwrap();
    save("new").unwrap();
    assert!(mapped.read_only() && mapped.may_contain("old") && !mapped.may_contain("new"));

    let mut loaded = Filter::load_file(&path, &LoadOptions::default()).unwrap();
    assert_eq!(
        (loaded.add("new"), loaded.add("old")),
        (Ok(false), Ok(true))
    );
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
