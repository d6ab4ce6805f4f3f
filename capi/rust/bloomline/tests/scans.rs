//! Scan filters.

use bloomline::{ErrorKind, ScanBuilder, ScanReader};

#[test]
fn a_scan_filter_rules_out_only_what_is_empty() {
    let mut builder = ScanBuilder::new("lengths:3+4,rate:0.001%").unwrap();
    for number in (0..10_000_u32).step_by(10) {
        builder.add(number.to_be_bytes());
    }
    let reader = ScanReader::open_owned(builder.finish().unwrap()).unwrap();
    for low in 0..10_000_u32 {
        let has_key = low < 9991 && (low % 10 == 0 || low % 10 > 7);
        let answer = reader.may_contain_range(low.to_be_bytes(), (low + 3).to_be_bytes());
        // A bound that ends in zero also admits the shorter key that pads to it.
        assert!(
            answer == has_key || (answer && (low + 3) % 256 == 0),
            "{low}"
        );
    }
    assert!(reader.may_contain_prefix([0, 0, 1]));
    assert!(!reader.may_contain_prefix([0, 1, 0]));
    assert!(reader.may_contain_prefix([9, 9]));
}

#[test]
fn a_faulty_rule_or_a_damaged_filter_is_an_error() {
    for (rule, cause) in [("lengths:9+8", "must rise"), ("delimiter:\0", "0x00")] {
        let error = ScanBuilder::new(rule).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
        assert!(error.to_string().contains(cause), "{error}");
    }
    let mut filter = ScanBuilder::new("lengths:1").unwrap().finish().unwrap();
    filter[0] ^= 1;
    let error = ScanReader::open(&filter).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Corruption);
}
