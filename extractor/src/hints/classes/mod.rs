//! A class file as a stub: Kotlin text with its declarations and their annotations, and no code.

mod annotations;
mod java;
mod kotlin;
mod metadata;
mod signature;
mod stub;
mod types;

use cafebabe::{ClassFile, ParseOptions};

pub(super) use self::stub::Stub;
pub(crate) use self::stub::angled;
use super::Artifact;

/// How the descriptors of the annotations that Koin reads begin.
pub(super) const KOIN_ANNOTATIONS: &[&str] =
    &["Lorg/koin/core/annotation/", "Lorg/koin/android/annotation/", "Ljavax/inject/", "Ljakarta/inject/"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// All that other code can use.
    Whole,
    /// What has one of Koin's annotations, with its class and that one's constructors.
    Annotated,
}

pub(super) fn parse(bytes: &[u8], with_code: bool) -> Result<ClassFile<'_>, String> {
    cafebabe::parse_class_with_options(bytes, ParseOptions::default().parse_bytecode(with_code))
        .map_err(|error| format!("it is not a whole class file: {error}"))
}

impl Stub {
    /// `artifact` holds the class's companion object.
    pub fn of_class(bytes: &[u8], artifact: &Artifact, detail: Detail) -> Result<Self, String> {
        let class = parse(bytes, false)?;
        let mut stub = Self::beside(&class.this_class);
        if detail == Detail::Annotated {
            // This import tells the extractor that the file has annotations.
            stub.import("org.koin.core.annotation.Module");
        }
        stub.body = match metadata::read(&class)? {
            Some(metadata) => kotlin::Writer::new(&mut stub, &class, &metadata, detail).file(artifact)?,
            None => java::class(&mut stub, &class, detail),
        };
        Ok(stub)
    }
}
