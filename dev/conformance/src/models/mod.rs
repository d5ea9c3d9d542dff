//! Checks the declarations in `models/` against the libraries that they describe.

mod parse;

use std::collections::{BTreeSet, HashMap};
use std::fs;

use anyhow::{Context, Result, ensure};

use self::parse::{ANY, Model, UNLISTED};
use crate::declarations::{self, Declaration, read, rows};
use crate::toolchain::{Toolchain, repository};

pub fn check(toolchain: &Toolchain) -> Result<()> {
    let models = models()?;
    let packages: Vec<_> = models.iter().map(|model| model.package.replace('.', "/")).collect();
    let classes = format!("({})/[^/]+", packages.join("|"));
    let real = declarations::list(toolchain, &rows("libraries.txt")?, &classes)?;
    let libraries = Libraries::new(&real);

    let (served, absent): (Vec<_>, Vec<_>) =
        models.iter().partition(|it| libraries.by_owner.contains_key(&*it.package));
    let mut faults = 0;
    for model in &served {
        for declared in &model.declarations {
            if let Some(fault) = libraries.fault(declared, model) {
                println!("{declared}\n    {fault}");
                faults += 1;
            }
        }
    }

    let count = |models: &[&Model]| models.iter().map(|model| model.declarations.len()).sum::<usize>();
    let names: Vec<_> = absent.iter().map(|model| &*model.package).collect();
    println!("{} declarations in {} packages have no artifact: {}", count(&absent), names.len(), names.join(" "));
    println!("checked {} declarations in {} packages; {faults} are wrong", count(&served), served.len());
    ensure!(faults == 0, "the models and the libraries disagree");
    Ok(())
}

fn models() -> Result<Vec<Model>> {
    let mut models = Vec::new();
    for entry in fs::read_dir(repository().join("models"))? {
        let path = entry?.path();
        if path.extension().is_some_and(|it| it == "kt") {
            models.push(Model::parse(&read(&path)?).with_context(|| path.display().to_string())?);
        }
    }
    models.retain(|model| !model.package.starts_with("koinlint."));
    let elsewhere = rows("elsewhere.txt")?;
    for model in &mut models {
        model.declarations.retain(|it| !elsewhere.contains(&it.owner) && !elsewhere.contains(&it.path()));
    }
    models.sort_by(|left, right| left.package.cmp(&right.package));
    Ok(models)
}

struct Libraries<'a> {
    by_owner: HashMap<&'a str, Vec<&'a Declaration>>,
    /// The classes and typealiases.
    types: HashMap<String, &'a Declaration>,
}

impl<'a> Libraries<'a> {
    fn new(all: &'a [Declaration]) -> Self {
        let mut by_owner = HashMap::<_, Vec<_>>::new();
        all.iter().for_each(|it| by_owner.entry(&*it.owner).or_default().push(it));
        let types = all.iter().filter(|it| it.is_class() || it.kind == "typealias").map(|it| (it.path(), it)).collect();
        Self { by_owner, types }
    }

    fn fault(&self, declared: &Declaration, model: &Model) -> Option<String> {
        let candidates = self.candidates(declared);
        if !candidates.iter().any(|real| self.agrees(declared, real, &model.package)) {
            let found: String = candidates.iter().map(|it| format!("\n    {it}")).collect();
            return Some(if found.is_empty() { "does not exist".into() } else { format!("differs from:{found}") });
        }

        // A class that claims all its supertypes may inherit them, but names each direct one.
        let path = declared.path();
        let direct = &self.types.get(&path).filter(|_| model.complete.contains(&path))?.types;
        let is_named = |real: &str| declared.types.iter().any(|it| self.is_same(it, real, &model.package));
        let left_out = direct.iter().find(|it| *it != "java.lang.Object" && !is_named(it))?;
        Some(format!("has `@AllSupertypes`, but leaves out {left_out}"))
    }

    /// What has this name in the owner or its ancestors.
    fn candidates(&self, declared: &Declaration) -> Vec<&'a Declaration> {
        let inherits = matches!(&*declared.kind, "fun" | "val");
        let mut owners = if inherits { self.ancestors(&declared.owner) } else { BTreeSet::new() };
        owners.insert(&declared.owner);
        let members = owners.into_iter().filter_map(|owner| self.by_owner.get(owner)).flatten().copied();
        members.filter(|it| it.name == declared.name).collect()
    }

    fn ancestors(&self, class: &str) -> BTreeSet<&'a str> {
        let direct = self.types.get(class).copied().into_iter().flat_map(|class| &class.types);
        direct.flat_map(|parent| self.ancestors(parent).into_iter().chain([&**parent])).collect()
    }

    fn agrees(&self, declared: &Declaration, real: &Declaration, package: &str) -> bool {
        let is_same = |written: &str, real: &str| self.is_same(written, real, package);
        if declared.kind != real.kind {
            return false;
        }
        if declared.is_class() {
            let ancestors = self.ancestors(&real.path());
            return declared.types.iter().all(|written| ancestors.iter().any(|it| is_same(written, it)));
        }

        let (listed, has_count) = match declared.types.split_last() {
            Some((last, listed)) if last == UNLISTED => (listed, listed.len() <= real.types.len()),
            _ => (&*declared.types, declared.types.len() == real.types.len()),
        };
        let is_same_parameter = |(written, real): (&String, &String)| {
            let (name, class) = written.split_once(':').unwrap_or(("", written));
            let (real_name, real_class) = real.split_once(':').unwrap_or((name, real));
            name == real_name && is_same(class, real_class)
        };
        // An extension of a class extends its subclasses too.
        let has_receiver = declared.receiver.is_empty()
            || is_same(&declared.receiver, &real.receiver)
            || self.ancestors(&declared.receiver).contains(&*real.receiver);
        has_count
            && has_receiver
            && listed.iter().zip(&real.types).all(is_same_parameter)
            && is_same(&declared.result, &real.result)
    }

    /// Whether a name in a model of this package means a class of the listing.
    fn is_same(&self, written: &str, real: &str, package: &str) -> bool {
        let alias = self.types.get(&format!("{package}.{written}")).filter(|it| it.kind == "typealias");
        let is_visible = |parent: &str| {
            let is_nested =
                parent.strip_prefix(package).is_some_and(|it| it.chars().nth(1).is_none_or(char::is_uppercase));
            is_nested || ["kotlin", "kotlin.collections", "java.lang"].contains(&parent)
        };
        [ANY, real].contains(&written)
            || alias.is_some_and(|it| it.result == real)
            || real.strip_suffix(&format!(".{written}")).is_some_and(is_visible)
            // Java's primitive types.
            || written.to_lowercase().replace("unit", "void") == real
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIBRARY: &str = "package shop
        interface Store
        interface Till
        class Cart(store: shop.Store, size: kotlin.Int) : shop.Store {
            fun pay(till: shop.Till): shop.Store
        }";

    fn is_right(model: &str) -> bool {
        let (library, model) =
            (Model::parse(LIBRARY).unwrap(), Model::parse(&format!("package shop\n{model}")).unwrap());
        let libraries = Libraries::new(&library.declarations);
        model.declarations.iter().all(|it| libraries.fault(it, &model).is_none())
    }

    #[test]
    fn a_model_may_leave_things_out() {
        assert!(is_right("class Cart(store: Store, vararg unlisted: Any?) {\n fun pay(till: Till?): Store \n}"));
        assert!(is_right("@AllSupertypes\n class Cart : Store"));
    }

    #[test]
    fn each_kind_of_mistake_is_a_fault() {
        for model in [
            "class Basket",
            "interface Cart",
            "class Cart : Till",
            "@AllSupertypes\n class Cart",
            "class Cart(store: Store)",
            "class Cart(shop: Store, size: Int)",
            "class Cart(store: Till, size: Int)",
            "class Cart(store: other.Store, size: Int)",
            "class Cart {\n fun pay(till: Till): Cart \n}",
            "class Cart {\n companion object {\n fun pay(till: Till): Store \n}\n}",
        ] {
            assert!(!is_right(model), "{model}");
        }
    }
}
