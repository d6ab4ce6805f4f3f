use std::ops::Bound;
use std::sync::Arc;

use bloomline::{Result, ScanBuilder, ScanReader};
use slatedb::bytes::Bytes;
use slatedb::{Filter, FilterBuilder, FilterPolicy, FilterTarget, RowEntry};

use crate::filter::{new_filter, Answers};

pub struct ScanPolicy {
    rule: String,
}

impl ScanPolicy {
    pub fn new(rule: &str) -> Result<Self> {
        ScanBuilder::new(rule).map(|_| Self { rule: rule.into() })
    }
}

impl FilterPolicy for ScanPolicy {
    // It is stored in each file, so it never changes. The filter holds its rule.
    fn name(&self) -> &str {
        "bloomline.scans"
    }

    fn builder(&self) -> Box<dyn FilterBuilder> {
        Box::new(PrefixBuilder(ScanBuilder::new(&self.rule).ok()))
    }

    fn decode(&self, data: &[u8]) -> Arc<dyn Filter> {
        new_filter::<ScanReader>(data.to_vec())
    }

    // The number of prefixes is not known yet, so guess at one a key.
    fn estimate_size(&self, num_keys: usize) -> usize {
        num_keys
    }

    fn supports_range_queries(&self) -> bool {
        true
    }

    // SlateDB then sends a prefix scan as its range, which includes the scan's
    // subrange and so rules out more.
    fn supports_prefix_queries(&self) -> bool {
        false
    }
}

/// Holds no builder if there was no memory for one.
struct PrefixBuilder(Option<ScanBuilder>);

impl FilterBuilder for PrefixBuilder {
    fn add_entry(&mut self, entry: &RowEntry) {
        if let Some(builder) = &mut self.0 {
            builder.add(&entry.key);
        }
    }

    fn build(&mut self) -> Arc<dyn Filter> {
        let filter = self.0.as_mut().and_then(|builder| builder.finish().ok());
        new_filter::<ScanReader>(filter.unwrap_or_default())
    }
}

impl Answers for ScanReader<'static> {
    fn open(bytes: Bytes) -> Result<Self> {
        Self::open_owned(bytes)
    }

    fn might_match(&self, target: &FilterTarget) -> bool {
        let (lower, upper) = match target {
            FilterTarget::Point(prefix) | FilterTarget::Prefix(prefix) => {
                return self.may_contain_prefix(prefix);
            }
            FilterTarget::Range { lower, upper } => (lower, upper),
        };
        let low: &[u8] = match lower {
            Bound::Included(key) | Bound::Excluded(key) => key,
            Bound::Unbounded => &[],
        };
        match upper {
            Bound::Excluded(high) => self.may_contain_range(low, high),
            // No key lies between `last` and `last` followed by a zero.
            Bound::Included(last) => self.may_contain_range(low, [last, &[0][..]].concat()),
            Bound::Unbounded => true,
        }
    }
}
