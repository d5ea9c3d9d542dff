//! What is known of the standard libraries of Kotlin and Java. Other libraries have models.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::framework::Framework;
use crate::Name;

/// The compiler's name for the package above all others, which the IDE leaves in code.
pub(crate) const ROOT_PACKAGE: &str = "_root_ide_package_";

/// Packages that every file imports, with the classes of each that a key is likely to name.
const DEFAULT_IMPORTS: &[(&str, &str)] = &[
    (
        "kotlin",
        "Any Array Boolean BooleanArray Byte ByteArray Char CharArray CharSequence Comparable Double DoubleArray Enum \
         Float FloatArray Function Function0 Function1 Function2 Function3 Int IntArray Lazy Long LongArray Nothing Number \
         Pair Result Short ShortArray String Throwable Triple UByte UInt ULong UShort Unit Deprecated Suppress OptIn",
    ),
    (
        "kotlin.collections",
        "ArrayDeque Collection Iterable Iterator List Map MutableCollection MutableIterable MutableList MutableMap \
         MutableSet Set",
    ),
    ("kotlin.sequences", "Sequence"),
    ("kotlin.ranges", "IntRange LongRange ClosedRange"),
    ("kotlin.text", "Regex"),
    ("java.util", "ArrayList Comparator HashMap HashSet LinkedHashMap LinkedHashSet"),
    (
        "java.lang",
        "AutoCloseable Character Class ClassLoader Error Exception IllegalArgumentException IllegalStateException Integer \
         Math Object Process ProcessBuilder Runnable Runtime RuntimeException StringBuilder System Thread ThreadLocal Void",
    ),
];

/// Classes of packages that are often imported with a star.
const STAR_IMPORTS: &[(&str, &str)] = &[
    (
        "java.util",
        "Calendar Collection Currency Date List Locale Map Optional Properties Queue Random Set TimeZone Timer UUID",
    ),
    ("java.io", "File InputStream OutputStream Serializable Closeable"),
    ("java.time", "Clock Duration Instant LocalDate LocalDateTime ZoneId"),
    ("java.util.concurrent", "ConcurrentHashMap Executor ExecutorService Executors ScheduledExecutorService TimeUnit"),
];

/// Classes with all the supertypes that a lookup could ask for.
const ANCESTRIES: &[(&str, &str)] = &[
    ("kotlin.String", "kotlin.CharSequence kotlin.Comparable java.io.Serializable"),
    ("kotlin.Int", "kotlin.Number kotlin.Comparable java.io.Serializable"),
    ("kotlin.Long", "kotlin.Number kotlin.Comparable java.io.Serializable"),
    ("kotlin.Float", "kotlin.Number kotlin.Comparable java.io.Serializable"),
    ("kotlin.Double", "kotlin.Number kotlin.Comparable java.io.Serializable"),
    ("kotlin.Boolean", "kotlin.Comparable java.io.Serializable"),
    ("kotlin.Char", "kotlin.Comparable java.io.Serializable"),
    ("kotlin.Any", ""),
    ("kotlin.Unit", ""),
    ("kotlin.Nothing", ""),
    ("kotlin.collections.List", "kotlin.collections.Collection kotlin.collections.Iterable"),
    ("kotlin.collections.Set", "kotlin.collections.Collection kotlin.collections.Iterable"),
    ("kotlin.collections.Map", ""),
    ("java.util.ArrayList", "kotlin.collections.List kotlin.collections.Collection kotlin.collections.Iterable"),
    ("java.util.HashMap", "kotlin.collections.Map"),
    ("java.io.Serializable", ""),
];

/// Each class of a table, with its package.
fn classes(table: &'static [(&str, &str)]) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.iter().flat_map(|&(package, names)| names.split_ascii_whitespace().map(move |name| (package, name)))
}

pub(crate) fn default_import(name: &str) -> Option<Name> {
    static QUALIFIED: LazyLock<FxHashMap<&str, Name>> = LazyLock::new(|| {
        classes(DEFAULT_IMPORTS).map(|(package, name)| (name, Name::new(&format!("{package}.{name}")))).collect()
    });
    QUALIFIED.get(name).copied()
}

pub(crate) fn package_holds(package: &str, name: &str) -> bool {
    static HELD: LazyLock<FxHashSet<(&str, &str)>> = LazyLock::new(|| classes(STAR_IMPORTS).collect());
    HELD.contains(&(package, name))
}

/// Compose's icons are properties with the names of classes, such as `Settings` and `Person`.
pub(crate) fn holds_no_class(package: &str) -> bool {
    package.starts_with("androidx.compose.material.icons.")
}

/// `None` if the class's supertypes are not known.
pub(crate) fn library_ancestry(class: Name, framework: &Framework) -> Option<impl Iterator<Item = Name> + use<>> {
    let class = class.as_str();
    let (_, supertypes) = ANCESTRIES.iter().chain(framework.supertypes).find(|(listed, _)| *listed == class)?;
    Some(supertypes.split_ascii_whitespace().map(Name::new))
}

/// The one name of a class that Kotlin and Java, or two Kotlin packages, spell differently.
pub(crate) fn canonical(class: Name) -> Name {
    let Some((package, simple)) = class.as_str().rsplit_once('.') else { return class };
    let (package, simple) = match (package, simple) {
        ("java.lang", "Object") => ("kotlin", "Any"),
        ("java.lang", "Integer") => ("kotlin", "Int"),
        ("java.lang", "Character") => ("kotlin", "Char"),
        (
            "java.lang",
            "String" | "Long" | "Boolean" | "Double" | "Float" | "Short" | "Byte" | "CharSequence" | "Number"
            | "Throwable",
        ) => ("kotlin", simple),
        ("java.util", "List" | "Set" | "Map" | "Collection") | ("java.lang", "Iterable") => {
            ("kotlin.collections", simple)
        }
        ("kotlin.collections", "ArrayList" | "HashMap" | "HashSet" | "LinkedHashMap" | "LinkedHashSet") => {
            ("java.util", simple)
        }
        ("kotlin.collections", _) if simple.starts_with("Mutable") => (package, &simple["Mutable".len()..]),
        ("kotlin.jvm.functions", _) => ("kotlin", simple),
        _ => return class,
    };
    Name::new(&format!("{package}.{simple}"))
}

/// Whether a name can begin a fully qualified one that a library declares.
pub(crate) fn is_package_root(name: &str) -> bool {
    const NAMES: &str =
        "android androidx app co com dev io jakarta java javax kotlin kotlinx net okhttp3 okio org platform retrofit2";
    NAMES.split_ascii_whitespace().any(|listed| listed == name)
}
