//! The concepts and rules that apply to one file.

use ark_grammar::ast::Expression;
use serde::Serialize;

use super::model::{Demand, written};
use super::{Architecture, Severity};
use crate::eval::Source;
use crate::query::{Binding, Error, Request, files_at, label};

#[derive(Debug, Clone, Serialize)]
pub struct FileScope {
    pub file: String,
    pub concepts: Vec<AppliedConcept>,
    pub rules: Vec<AppliedRule>,
}

#[derive(Debug, Clone, Serialize)]
pub struct AppliedConcept {
    pub id: String,
    pub title: String,
    /// The names of its members in the file.
    pub members: Vec<String>,
}

#[derive(Debug, Clone, Serialize)]
pub struct AppliedRule {
    pub id: String,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
    pub severity: Severity,
    /// The rule's sets that hold the file, or some of it. None for a rule that binds every file.
    pub within: Vec<String>,
}

impl Architecture {
    /// What applies to the file or folder at a root-relative path.
    pub fn scope(&self, index: &dyn Source, path: &str) -> Result<FileScope, Error> {
        let members_of = |set: &Expression| -> Result<Vec<String>, Error> {
            let mut request = Request::parse("scope", "?- place(_File), files(Member, _File), subject(Member).")?;
            request.bind("place", Binding::Set(files_at(path))).bind("subject", Binding::Set(set.clone()));
            Ok(self.run(index, request)?.rows.iter().map(|row| label(&row.cells[0]).to_string()).collect())
        };
        if members_of(&files_at(path))?.is_empty() {
            return Err(Error::unplaced(format!("no file is at `{path}`")));
        }

        let mut scope = FileScope { file: path.to_owned(), concepts: Vec::new(), rules: Vec::new() };
        for concept in &self.vocabulary.concepts {
            let members = members_of(&concept.members()?)?;
            if !members.is_empty() {
                scope.concepts.push(AppliedConcept { id: concept.id.clone(), title: concept.title.clone(), members });
            }
        }
        for rule in &self.vocabulary.rules {
            let mut within = Vec::new();
            for (_, set) in rule.sides() {
                within.extend((!members_of(set)?.is_empty()).then(|| written(set)));
            }
            if !within.is_empty() || matches!(rule.demand, Demand::Only { .. } | Demand::Empty(_)) {
                let (id, because) = (rule.id.clone(), rule.because.clone());
                scope.rules.push(AppliedRule { id, summary: rule.summary(), because, severity: rule.severity, within });
            }
        }
        Ok(scope)
    }
}
