use std::ffi::{c_char, CStr};

use crate::sys;

/// The files at one level of one column family.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BudgetLevel {
    /// The database's path.
    pub database: String,
    /// The column family's name.
    pub column_family: String,
    /// The level's number.
    pub level: i32,
    /// Its open files.
    pub files: u64,
    /// The keys and prefixes in their filters.
    pub keys: u64,
    /// What those filters take in memory.
    pub bits_per_key: f64,
    /// What their misses earn.
    pub right_bits_per_key: f64,
    /// Probes for a key that the file lacks, per recent lookup in the budget.
    pub misses: f64,
    /// Those of `misses` that the filters pass.
    pub wasted_reads: f64,
}

/// A file whose stored filter is stock, missing or too thin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BudgetFile {
    /// The database's path.
    pub database: String,
    /// The column family's name.
    pub column_family: String,
    /// The file's level.
    pub level: i32,
    /// The number in its name.
    pub file_number: u64,
    /// What its stored filter takes.
    pub bits_per_key: f64,
    /// What a rewrite would store.
    pub right_bits_per_key: f64,
}

/// Where a [`Budget`](crate::Budget)'s memory is, and what it saves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BudgetReport {
    /// The budget, for the keys that there are now.
    pub budget_bytes: u64,
    /// What all filters take in memory, with their bookkeeping.
    pub used_bytes: u64,
    /// The part of that which cannot be resized, such as stock filters.
    pub earlier_bytes: u64,
    /// The open table files.
    pub files: u64,
    /// Those of them whose filter is under the budget.
    pub resized_files: u64,
    /// Those that stock RocksDB could not filter, as they have a filter of ours.
    pub bloomline_files: u64,
    /// Per recent lookup, of files that lack the key.
    pub wasted_reads: f64,
    /// The part of that in files whose filter is stock, missing or not loaded.
    pub earlier_wasted_reads: f64,
    /// What `wasted_reads` would be with twice the filters' memory.
    pub wasted_reads_in_twice: f64,
    /// And with half.
    pub wasted_reads_in_half: f64,
    /// Per recent lookup, of filters that were read before.
    pub reloads: f64,
    /// Per recent lookup, in those reloads.
    pub reloaded_bytes: f64,
    /// About how many recent lookups the estimates rest on.
    pub lookups: u64,
    /// What seek filters take of the block cache, beside `used_bytes`.
    pub seek_filter_bytes: u64,
    /// Per recent seek, of files that gave the scan no row.
    pub wasted_seek_reads: f64,
    /// The same with twice the seek filters' memory.
    pub wasted_seek_reads_in_twice: f64,
    /// Per recent seek, of files that a seek filter has spared.
    pub saved_seek_reads: f64,
    /// About how many recent seeks those three rest on.
    pub seeks: u64,
    /// A line for each column family that has had an iterator without them.
    pub why_no_seek_filters: Vec<String>,
    /// By database, column family and level.
    pub levels: Vec<BudgetLevel>,
    /// Up to 16, the worst first.
    pub worst_files: Vec<BudgetFile>,
    /// One sentence for each thing that needs attention.
    pub warnings: Vec<String>,
}

impl BudgetReport {
    /// `report` must be this thread's latest.
    pub(crate) unsafe fn copy_of(report: &sys::bloomline_rocksdb_budget_report) -> Self {
        // SAFETY: What the latest report points to is still there.
        let text = |text: *const c_char| unsafe { CStr::from_ptr(text) }.to_string_lossy();
        let level = |index| {
            // SAFETY: As above, and the index is below the count.
            let it = unsafe { &**report.levels.add(index) };
            BudgetLevel {
                database: text(it.database).into_owned(),
                column_family: text(it.column_family).into_owned(),
                level: it.level,
                files: it.files,
                keys: it.keys,
                bits_per_key: it.bits_per_key,
                right_bits_per_key: it.right_bits_per_key,
                misses: it.misses,
                wasted_reads: it.wasted_reads,
            }
        };
        let file = |index| {
            // SAFETY: As above.
            let it = unsafe { &**report.worst_files.add(index) };
            BudgetFile {
                database: text(it.database).into_owned(),
                column_family: text(it.column_family).into_owned(),
                level: it.level,
                file_number: it.file_number,
                bits_per_key: it.bits_per_key,
                right_bits_per_key: it.right_bits_per_key,
            }
        };
        let lines = |pointer| text(pointer).lines().map(String::from).collect();
        Self {
            budget_bytes: report.budget_bytes,
            used_bytes: report.used_bytes,
            earlier_bytes: report.earlier_bytes,
            files: report.files,
            resized_files: report.resized_files,
            bloomline_files: report.bloomline_files,
            wasted_reads: report.wasted_reads,
            earlier_wasted_reads: report.earlier_wasted_reads,
            wasted_reads_in_twice: report.wasted_reads_in_twice,
            wasted_reads_in_half: report.wasted_reads_in_half,
            reloads: report.reloads,
            reloaded_bytes: report.reloaded_bytes,
            lookups: report.lookups,
            seek_filter_bytes: report.seek_filter_bytes,
            wasted_seek_reads: report.wasted_seek_reads,
            wasted_seek_reads_in_twice: report.wasted_seek_reads_in_twice,
            saved_seek_reads: report.saved_seek_reads,
            seeks: report.seeks,
            why_no_seek_filters: lines(report.why_no_seek_filters),
            levels: (0..report.level_count).map(level).collect(),
            worst_files: (0..report.worst_file_count).map(file).collect(),
            warnings: lines(report.warnings),
        }
    }
}
