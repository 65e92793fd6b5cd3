//! Calls and conversions, which are written alike.

use smallvec::SmallVec;

use super::annotations::{ITEM, is_type_literal};
use super::scope::Nature;
use super::{Walker, brackets, is_name, string_literal, unwrapped};
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

type Pieces<'t> = SmallVec<[Syntax<'t>; 4]>;

impl<'t> Walker<'_, 't> {
    pub(super) fn call(&mut self, syntax: Syntax<'t>) -> Value {
        let written = syntax.first()?;
        let arguments: Pieces<'t> = match syntax.field("arguments") {
            Some(list) => list.children().collect(),
            None => syntax.fields("operand").collect(),
        };
        let mut callee = unwrapped(written);
        let mut bracketed: Pieces<'t> = syntax.fields("type_arguments").flat_map(Syntax::children).collect();
        if let Some((inner, inside)) = brackets(callee).filter(|_| bracketed.is_empty()) {
            (callee, bracketed) = (unwrapped(inner), inside.collect());
        }

        let nature = is_name(callee).then(|| self.names.nature(callee.text()));
        if bracketed.is_empty() {
            if is_type_literal(callee) || nature == Some(Nature::TypeParameter) {
                arguments.into_iter().for_each(|argument| _ = self.expression(argument));
                return self.annotation(callee);
            }
            if nature == Some(Nature::Free) && matches!(callee.text(), "new" | "make" | "append" | "min" | "max") {
                return self.generic_builtin(callee, &arguments);
            }
        }

        // `f[T](x)` and `handlers[kind](x)` differ only in what their names mean.
        let is_instantiated = nature != Some(Nature::Local) && bracketed.iter().all(|&inside| self.may_be_type(inside));
        let role = match bracketed.is_empty() {
            true if written.text().starts_with("(*") && self.may_be_type(callee) => Role::Type,
            false if !is_instantiated => Role::Read,
            _ => Role::Call,
        };
        let (mut function, site) = self.reference(callee, role);
        let mut type_arguments = Vec::new();
        for &inside in &bracketed {
            type_arguments.push(if is_instantiated { self.annotation(inside) } else { self.expression(inside) });
        }
        if !bracketed.is_empty() {
            function = self.part(function, ITEM);
        }
        let call = self.out.call(function, arguments.len() as u32);
        if let Some(call) = call.filter(|_| is_instantiated) {
            self.out.type_arguments(call, &type_arguments);
        }
        for (position, argument) in (0..).zip(arguments) {
            let value = self.expression(argument);
            self.out.argument(call, position, value);
            if let (Some(site), Some(literal)) = (site, string_literal(argument)) {
                self.out.literal_argument(site, literal);
            }
        }
        call
    }

    /// The built-in functions whose result has the type of an argument, or is the type that one names.
    fn generic_builtin(&mut self, name: Syntax<'t>, arguments: &[Syntax<'t>]) -> Value {
        self.reference(name, Role::Call);
        let takes_type = matches!(name.text(), "new" | "make");
        let (&first, rest) = arguments.split_first()?;
        let first = if takes_type && self.may_be_type(first) { self.annotation(first) } else { self.expression(first) };
        let rest: SmallVec<[Value; 4]> = rest.iter().map(|&argument| self.expression(argument)).collect();
        if matches!(name.text(), "min" | "max") { self.common_type(rest.into_iter().chain([first])) } else { first }
    }
}
