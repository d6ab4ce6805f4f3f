//! Seek filters, through the safe interface.

use bloomline::{SeekBound, SeekFilter};

fn key(number: u32) -> String {
    format!("row{number:08}")
}

#[test]
fn bounds_lie_between_the_target_and_the_next_key() {
    let keys: Vec<_> = (1..=1000).map(|i| key(i * 100)).collect();
    let full = SeekFilter::build(&keys, SeekFilter::MAX_PRECISION).unwrap();
    let thin = full.thin(4).unwrap();
    assert_eq!((full.precision(), thin.precision()), (48, 4));
    assert!(thin.memory_bytes() < full.memory_bytes());

    let mut buffer = [0; 32];
    for filter in [full, thin] {
        let mut bounds = 0;
        for (i, next) in (0..).zip(&keys) {
            let target = key(i * 100 + 50);
            if let SeekBound::Above(bound) = filter.lower_bound(&target, &mut buffer) {
                assert!(target.as_bytes() < bound && bound <= next.as_bytes());
                assert!(!filter.may_contain_range(&target, bound));
                bounds += 1;
            }
            assert!(filter.may_contain_range(&target, format!("{next}\0")));
            assert_eq!(filter.lower_bound(next, &mut buffer), SeekBound::Unknown);
            assert_eq!(filter.lower_bound(&target, &mut []), SeekBound::Unknown);
        }
        assert!(bounds > 900, "only {bounds} bounds");
        assert_eq!(filter.lower_bound("s", &mut buffer), SeekBound::None);
    }
}

#[test]
fn no_keys_and_empty_keys_work() {
    let none = SeekFilter::build(&[""; 0], 4).unwrap();
    assert_eq!(none.lower_bound("", &mut []), SeekBound::None);
    let empty = SeekFilter::build(&["", ""], 4).unwrap();
    assert_eq!(empty.lower_bound("", &mut []), SeekBound::Unknown);
}

#[test]
fn bad_input_is_refused() {
    let error = SeekFilter::build(&["b", "a"], 4).unwrap_err();
    assert!(error.to_string().contains("ascend"));
    assert!(SeekFilter::build(&["a"], 49).is_err());
    assert!(SeekFilter::build(&["a"], 4).unwrap().thin(49).is_err());
}
