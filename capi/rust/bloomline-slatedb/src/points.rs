use std::sync::Arc;

use bloomline::{Builder, Layout, Reader, Result, Sizing};
use slatedb::bytes::Bytes;
use slatedb::{Filter, FilterBuilder, FilterPolicy, FilterTarget, RowEntry};

use crate::filter::{new_filter, Answers};

pub struct PointPolicy(Sizing);

impl PointPolicy {
    pub fn new(rate: f64) -> Result<Self> {
        Sizing::for_rate(Layout::Compact, rate).map(Self)
    }
}

impl FilterPolicy for PointPolicy {
    // It is stored in each file, so it never changes.
    fn name(&self) -> &str {
        "bloomline.points"
    }

    fn builder(&self) -> Box<dyn FilterBuilder> {
        Box::new(PointBuilder(Builder::new(&self.0).ok()))
    }

    fn decode(&self, data: &[u8]) -> Arc<dyn Filter> {
        new_filter::<Reader>(data.to_vec())
    }

    fn estimate_size(&self, num_keys: usize) -> usize {
        self.0.estimate_bytes(num_keys as u64) as usize
    }

    fn supports_prefix_queries(&self) -> bool {
        false
    }
}

/// Holds no builder if there was no memory for one.
struct PointBuilder(Option<Builder>);

impl FilterBuilder for PointBuilder {
    fn add_entry(&mut self, entry: &RowEntry) {
        if let Some(builder) = &mut self.0 {
            builder.add(&entry.key);
        }
    }

    fn build(&mut self) -> Arc<dyn Filter> {
        let block = self.0.as_mut().and_then(|builder| builder.finish().ok());
        new_filter::<Reader>(block.unwrap_or_default())
    }
}

impl Answers for Reader<'static> {
    fn open(bytes: Bytes) -> Result<Self> {
        Self::open_owned(bytes)
    }

    fn might_match(&self, target: &FilterTarget) -> bool {
        match target {
            FilterTarget::Point(key) => self.may_contain(key),
            _ => true,
        }
    }
}
