//! Saving to a writer and loading from a reader.

use std::ffi::c_void;
use std::io::{self, Read, Write};
use std::panic::{self, AssertUnwindSafe};
use std::{ptr, slice, thread};

use crate::{ffi, sys, Error, Filter, FilterFormat, LoadOptions, Result};

impl Filter {
    /// Like [`save`](Self::save), but in pieces, with no second copy of the
    /// filter. It flushes `writer`.
    pub fn save_to<W: Write>(&self, writer: W, format: FilterFormat) -> Result<()> {
        let mut stream = Stream::new(writer);
        let context = ptr::from_mut(&mut stream).cast();
        // SAFETY: The filter is live, and the context is what `sink` expects.
        let saved = ffi::check(|message| unsafe {
            sys::bloomline_filter_save_to(
                self.handle,
                format as i32,
                Some(sink::<W>),
                context,
                message,
            )
        });
        let mut writer = stream.finish()?;
        saved?;
        writer.flush().map_err(Error::from_io)
    }

    /// Like [`load`](Self::load), for the next `size` bytes of `reader`.
    pub fn load_from<R: Read>(reader: R, size: u64, options: &LoadOptions) -> Result<Self> {
        let mut stream = Stream::new(reader);
        let context = ptr::from_mut(&mut stream).cast();
        // SAFETY: The context is what `source` expects.
        let loaded = Self::made_by(None, |filter, message| unsafe {
            sys::bloomline_filter_load_from(
                Some(source::<R>),
                context,
                size,
                &options.to_c(),
                filter,
                message,
            )
        });
        stream.finish()?;
        loaded
    }
}

/// Carries a reader's or writer's error or panic around the C code.
struct Stream<T> {
    inner: T,
    outcome: thread::Result<io::Result<()>>,
}

impl<T> Stream<T> {
    fn new(inner: T) -> Self {
        Self {
            inner,
            outcome: Ok(Ok(())),
        }
    }

    fn step(&mut self, transfer: impl FnOnce(&mut T) -> io::Result<()>) -> i32 {
        self.outcome = panic::catch_unwind(AssertUnwindSafe(|| transfer(&mut self.inner)));
        match self.outcome {
            Ok(Ok(())) => sys::BLOOMLINE_OK,
            // Any other code ends the call, and `finish` replaces it.
            _ => sys::BLOOMLINE_INVALID_ARGUMENT,
        }
    }

    fn finish(self) -> Result<T> {
        match self.outcome {
            Ok(result) => result.map(|()| self.inner).map_err(Error::from_io),
            Err(payload) => panic::resume_unwind(payload),
        }
    }
}

unsafe extern "C" fn sink<W: Write>(
    context: *mut c_void,
    bytes: *const c_void,
    size: usize,
) -> i32 {
    if size == 0 {
        return sys::BLOOMLINE_OK;
    }
    // SAFETY: `save_to` passes its stream. The bytes stay unchanged during the
    // call, because a concurrent filter's are copied first.
    let (stream, bytes) = unsafe {
        (
            &mut *context.cast::<Stream<W>>(),
            slice::from_raw_parts(bytes.cast(), size),
        )
    };
    stream.step(|writer| writer.write_all(bytes))
}

unsafe extern "C" fn source<R: Read>(
    context: *mut c_void,
    buffer: *mut c_void,
    size: usize,
) -> i32 {
    if size == 0 {
        return sys::BLOOMLINE_OK;
    }
    // SAFETY: `load_from` passes its stream. The buffer has that size, and is
    // initialised before it becomes a slice.
    let (stream, buffer) = unsafe {
        buffer.cast::<u8>().write_bytes(0, size);
        (
            &mut *context.cast::<Stream<R>>(),
            slice::from_raw_parts_mut(buffer.cast(), size),
        )
    };
    stream.step(|reader| reader.read_exact(buffer))
}
