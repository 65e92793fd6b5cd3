//! JSX: a tag calls its component, and its attributes are that call's first argument.

use super::Walker;
use super::expressions::takes_context;
use crate::extract::builder::{Role, Value};
use crate::extract::tree::Syntax;

impl<'t> Walker<'_, 't> {
    pub(super) fn jsx_tag(&mut self, syntax: Syntax<'t>) -> Value {
        let is_component = |name: &Syntax<'_>| match name.kind() {
            "identifier" => {
                !name.text().starts_with(|letter: char| letter.is_ascii_lowercase()) && !name.text().contains('-')
            }
            kind => kind == "member_expression",
        };
        let component = syntax.field("name").filter(is_component).and_then(|name| self.reference(name, Role::Call).0);
        let type_arguments = self.type_arguments(syntax.field("type_arguments"));
        let call = self.out.call(component, 1);
        call.into_iter().for_each(|call| self.out.type_arguments(call, &type_arguments));
        let properties = self.out.expected_argument(call, 0);
        for attribute in syntax.fields("attribute") {
            let mut parts = attribute.children();
            match (attribute.kind(), parts.next(), parts.next()) {
                ("jsx_attribute", Some(name), Some(value)) if value.kind() != "string" => {
                    let expected = if value.first().is_some_and(takes_context) {
                        self.out.member(properties, name.text())
                    } else {
                        None
                    };
                    self.expression(value, expected);
                }
                ("jsx_attribute", ..) => {}
                _ => _ = self.expression(attribute, None),
            }
        }
        None
    }
}
