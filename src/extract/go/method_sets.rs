//! What the rules compare to find the interfaces that a type satisfies.

use ark_rules::cell::Node;

use super::functions::{parameters_of, results_of};
use super::scope::Nature;
use super::{Walker, is_exported, is_name, selection};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    /// States the types in a method's signature. Gives a key that holds its name and how many of them there are.
    pub(super) fn method_key(&mut self, method: Node, name: &str, syntax: Syntax<'t>) -> String {
        let (parameters, results) = (parameters_of(syntax), results_of(syntax));
        for (position, parameter) in (0..).zip(parameters.iter().chain(&results)) {
            let mut spelling = String::new();
            if let Some(last_name) = self.spell(parameter.annotation, &mut spelling) {
                let spelling = self.out.text(&spelling);
                self.out.facts.method_type(method, position, spelling, last_name);
            }
        }
        let package = if is_exported(name) { "" } else { &self.package.identity };
        let rest = if parameters.last().is_some_and(|last| last.is_variadic) { "..." } else { "" };
        format!("{name}({}{rest}){}{package}", parameters.len(), results.len())
    }

    /// Writes a type as any package would, and gives the last name in it. A type parameter gives none: it fits anything.
    fn spell(&mut self, syntax: Syntax<'t>, spelling: &mut String) -> Option<Node> {
        if let Some((package, name)) = selection(syntax) {
            spelling.push_str(name.text());
            let package = self.lookup(package.text())?.node;
            return Some(self.out.selects(package, name.text()));
        }
        let (mark, inner) = match syntax.kind() {
            _ if is_name(syntax) => return self.spell_name(syntax.text(), spelling),
            "parenthesized_type" | "generic_type" => ("", syntax.first()),
            "pointer_type" => ("*", syntax.first()),
            "slice_type" => ("[]", syntax.field("element")),
            "array_type" => ("[n]", syntax.field("element")),
            "channel_type" => ("chan ", syntax.field("value")),
            "map_type" => {
                spelling.push_str("map[");
                self.spell(syntax.field("key")?, spelling)?;
                ("]", syntax.field("value"))
            }
            "function_type" => {
                spelling.push_str(&format!("func({}){}", parameters_of(syntax).len(), results_of(syntax).len()));
                ("", None)
            }
            "interface_type" if syntax.first().is_none() => ("any", None),
            kind => (kind, None),
        };
        spelling.push_str(mark);
        inner.map_or(Some(self.nothing), |inner| self.spell(inner, spelling))
    }

    fn spell_name(&mut self, name: &'t str, spelling: &mut String) -> Option<Node> {
        spelling.push_str(match name {
            "byte" => "uint8",
            "rune" => "int32",
            _ => name,
        });
        match self.lookup(name) {
            Some(binding) => (binding.nature != Nature::TypeParameter).then_some(binding.node),
            None => Some(self.nothing),
        }
    }
}
