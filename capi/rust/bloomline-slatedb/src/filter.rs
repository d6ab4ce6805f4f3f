use std::sync::Arc;

use slatedb::bytes::{BufMut, Bytes};
use slatedb::{Filter, FilterQuery, FilterTarget};

/// Answers queries from the bytes of one kind of filter.
pub trait Answers: Clone + Send + Sync + 'static {
    fn open(bytes: Bytes) -> bloomline::Result<Self>;
    fn might_match(&self, target: &FilterTarget) -> bool;
}

#[derive(Clone)]
struct StoredFilter<Reader> {
    bytes: Bytes,
    reader: Option<Reader>,
}

/// SlateDB's traits cannot report an error. So bytes that are damaged or newer,
/// or empty after a failed build, give a filter that answers "maybe".
pub fn new_filter<Reader: Answers>(bytes: Vec<u8>) -> Arc<dyn Filter> {
    let bytes = Bytes::from(bytes);
    let reader = Reader::open(bytes.clone()).ok();
    Arc::new(StoredFilter { bytes, reader })
}

impl<Reader: Answers> Filter for StoredFilter<Reader> {
    fn might_match(&self, query: &FilterQuery) -> bool {
        let reader = self.reader.as_ref();
        reader.is_none_or(|reader| reader.might_match(&query.target))
    }

    fn encode(&self, writer: &mut dyn BufMut) {
        writer.put_slice(&self.bytes);
    }

    fn size(&self) -> usize {
        self.bytes.len()
    }

    // The bytes already have an allocation of their own size.
    fn clamp_allocated_size(&self) -> Arc<dyn Filter> {
        Arc::new(self.clone())
    }
}
