//! The classes that an `AndroidManifest.xml` names.

use roxmltree::Node;

use super::Manifest;
use crate::Name;

const ANDROID: &str = "http://schemas.android.com/apk/res/android";
const TOOLS: &str = "http://schemas.android.com/tools";

/// `find_class` completes a name like `.ui.Home` where the namespace is not known.
pub fn read(
    text: &str,
    namespace: Option<&str>,
    find_class: impl Fn(&str) -> Option<Name>,
) -> Result<Manifest, roxmltree::Error> {
    let document = super::xml::parse(text)?;
    let root = document.root_element();
    let package = namespace.or(root.attribute("package"));
    let class = |node: Node| {
        let name = attribute(node, "name")?.replace("${applicationId}", "").replace('$', ".");
        if name.contains('{') || node.attribute((TOOLS, "node")) == Some("remove") {
            return None;
        }
        let relative = if name.contains('.') { name } else { format!(".{name}") };
        match (relative.starts_with('.'), package) {
            (false, _) => Some(Name::new(&relative)),
            (true, Some(package)) => Some(Name::new(&format!("{package}{relative}"))),
            (true, None) => find_class(&relative),
        }
    };
    let mut manifest = Manifest::default();
    for node in root.descendants() {
        match node.tag_name().name() {
            // A name that cannot be read, such as a placeholder, is still a name.
            "application" => manifest.application = class(node).or(attribute(node, "name").map(|_| Name::new("?"))),
            "activity" | "service" | "receiver" | "provider" => manifest.components.extend(class(node)),
            "meta-data" if attribute(node, "value") == Some("androidx.startup") => {
                manifest.components.extend(class(node))
            }
            _ => {}
        }
    }
    Ok(manifest)
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.attribute((ANDROID, name))
}
