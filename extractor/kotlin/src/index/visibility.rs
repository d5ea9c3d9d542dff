//! How far a declaration's modifiers let its name reach. Name resolution, generated code and fixes all ask here.

use super::{Codebase, File};
use crate::syntax::Modifiers;

/// From the narrowest to the widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// `private` or `protected`.
    Private,
    Internal,
    Public,
}

impl Visibility {
    /// That of a declaration, given its own modifiers and those of the classes around it.
    pub fn of(nesting: impl IntoIterator<Item = Modifiers>) -> Self {
        let all = nesting.into_iter().collect::<Modifiers>();
        match (all.intersects(Modifiers::PRIVATE | Modifiers::PROTECTED), all.contains(Modifiers::INTERNAL)) {
            (true, _) => Self::Private,
            (false, true) => Self::Internal,
            (false, false) => Self::Public,
        }
    }

    /// Whether it reaches from the declaring file to another, if that has the declaration on its class path.
    pub fn reaches(self, codebase: &dyn Codebase, home: &File, user: &File) -> bool {
        match self {
            Self::Private => home.id == user.id,
            Self::Internal => codebase.home_of(home).project_name == codebase.home_of(user).project_name,
            Self::Public => true,
        }
    }
}
