//! Compares declarations written in Rust with what bindgen reads in a C header.
//! Equal fields under an equal `repr` mean equal sizes and offsets.

use std::collections::BTreeSet;
use std::fs;

use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Field, ForeignItem, Item};

/// Panics unless the Rust files that match `pattern` declare the same
/// constants, types and functions as `headers`.
pub fn assert_same(headers: bindgen::Builder, pattern: &str) {
    let generated = headers
        .allowlist_item("(bloomline|BLOOMLINE)_.*")
        .allowlist_recursively(false)
        .default_macro_constant_type(bindgen::MacroTypeVariation::Signed)
        .formatter(bindgen::Formatter::None)
        .generate()
        .unwrap();
    let in_c = declarations(&generated.to_string());
    let in_rust: BTreeSet<_> = glob::glob(pattern)
        .unwrap()
        .flat_map(|path| declarations(&fs::read_to_string(path.unwrap()).unwrap()))
        .collect();
    assert!(!in_c.is_empty());
    let only_c: Vec<_> = in_c.difference(&in_rust).collect();
    let only_rust: Vec<_> = in_rust.difference(&in_c).collect();
    assert!(
        in_c == in_rust,
        "only in C: {only_c:#?}\nonly in Rust: {only_rust:#?}"
    );
}

/// One line for each declaration, in a form that ignores style.
fn declarations(source: &str) -> BTreeSet<String> {
    let mut file = syn::parse_file(source).unwrap();
    ShortenPaths.visit_file_mut(&mut file);
    let mut lines = BTreeSet::new();
    for item in &file.items {
        match item {
            Item::Const(item) if item.ident != "_" => {
                let (name, kind, value) = (&item.ident, &item.ty, &item.expr);
                lines.insert(quote!(const #name: #kind = #value).to_string());
            }
            Item::Type(item) => {
                let (name, kind) = (&item.ident, &item.ty);
                // bindgen and rustfmt differ on trailing commas.
                let line = quote!(type #name = #kind).to_string();
                lines.insert(line.replace(" ,)", ")").replace(" , >", " >"));
            }
            Item::Struct(item) => {
                let body = layout(&item.attrs, &item.fields);
                lines.insert(format!("struct {} {body}", item.ident));
            }
            Item::Union(item) => {
                let body = layout(&item.attrs, &item.fields.named);
                lines.insert(format!("union {} {body}", item.ident));
            }
            Item::ForeignMod(block) => lines.extend(block.items.iter().map(function)),
            _ => {}
        }
    }
    lines
}

fn layout<'a>(attributes: &[Attribute], fields: impl IntoIterator<Item = &'a Field>) -> String {
    let repr = attributes.iter().filter(|a| a.path().is_ident("repr"));
    let (names, kinds): (Vec<_>, Vec<_>) = fields.into_iter().map(|f| (&f.ident, &f.ty)).unzip();
    // bindgen gives array lengths a suffix.
    quote!(#(#repr)* { #(#names: #kinds),* })
        .to_string()
        .replace("usize]", "]")
}

fn function(item: &ForeignItem) -> String {
    let ForeignItem::Fn(item) = item else {
        panic!("the C API exports only functions");
    };
    let (name, inputs, output) = (&item.sig.ident, item.sig.inputs.iter(), &item.sig.output);
    quote!(fn #name(#(#inputs),*) #output).to_string()
}

/// Turns `::std::os::raw::c_char` into `c_char`.
struct ShortenPaths;

impl VisitMut for ShortenPaths {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        *path = path.segments.last().unwrap().clone().into();
    }
}
