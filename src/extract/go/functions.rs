//! Functions, methods and function types: their parameters, results and bodies.

use ark_rules::cell::Node;
use smallvec::SmallVec;

use super::annotations::ITEM;
use super::scope::Nature;
use super::symbols::Home;
use super::{Walker, brackets, head, is_name, unwrapped};
use crate::extract::builder::{MANY, Side, Value};
use crate::extract::tree::Syntax;

/// One parameter or result. Several can share an annotation.
#[derive(Clone, Copy)]
pub struct Parameter<'t> {
    name: Option<Syntax<'t>>,
    pub annotation: Syntax<'t>,
    pub is_variadic: bool,
}

type Parameters<'t> = SmallVec<[Parameter<'t>; 4]>;
type Values = SmallVec<[Value; 4]>;

pub fn parameters_of(function: Syntax<'_>) -> Parameters<'_> {
    let Some(list) = function.field("parameters") else { return Parameters::new() };
    let skipped = if list.text().starts_with('[') { type_parameter_groups(list).count() } else { 0 };
    expand(list.children().skip(skipped))
}

pub fn results_of(function: Syntax<'_>) -> Parameters<'_> {
    match function.field("result") {
        Some(list) if list.kind() == "parameter_list" => expand(list.children()),
        only => only.map(|annotation| Parameter { name: None, annotation, is_variadic: false }).into_iter().collect(),
    }
}

/// The declarations up to the list's `]`. After repair, a generic method's are the start of its parameter list.
pub fn type_parameter_groups(list: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    let mut gap_start = list.start();
    list.children().take_while(move |group| {
        let gap = std::mem::replace(&mut gap_start, group.end()) - list.start()..group.start() - list.start();
        let closes = list.text().get(gap).is_some_and(|gap| gap.trim_end().ends_with('('));
        list.kind() == "type_parameter_list" || !closes
    })
}

fn expand<'t>(groups: impl Iterator<Item = Syntax<'t>>) -> Parameters<'t> {
    let mut parameters = Parameters::new();
    let mut first_unnamed = 0;
    for group in groups {
        let Some(annotation) = group.field("type") else { continue };
        let parameter = Parameter { name: None, annotation, is_variadic: group.has("...") };
        if group.field("name").is_none() {
            parameters.push(parameter);
            continue;
        }
        // In a long `a, b, c T`, the grammar takes the first names for types.
        for earlier in parameters[first_unnamed..].iter_mut().filter(|earlier| is_name(earlier.annotation)) {
            *earlier = Parameter { name: Some(earlier.annotation), ..parameter };
        }
        parameters.extend(group.fields("name").map(|name| Parameter { name: Some(name), ..parameter }));
        first_unnamed = parameters.len();
    }
    parameters
}

impl<'t> Walker<'_, 't> {
    pub(super) fn function_declaration(&mut self, syntax: Syntax<'t>) {
        let Some(name) = syntax.field("name") else { return };
        let node = self.node_of(name);
        self.symbol(node, (name, "function"), syntax, syntax.field("body").map(Syntax::start), Home::Package);
        self.inside(node, |walker| walker.function(node, syntax, None));
    }

    pub(super) fn method_declaration(&mut self, syntax: Syntax<'t>) {
        let receiver = syntax.field("receiver").and_then(|list| expand(list.children()).pop());
        let (Some(name), Some(receiver)) = (syntax.field("name"), receiver) else { return };
        let (node, type_name) = (self.out.node(), head(receiver.annotation).text());
        self.symbol(node, (name, "method"), syntax, syntax.field("body").map(Syntax::start), Home::Receiver(type_name));

        let arguments = brackets(unwrapped(receiver.annotation)).map(|(_, arguments)| arguments);
        let depth = u32::from(arguments.is_some());
        self.out.generic_depth += depth;
        self.scoped(|walker| {
            for (position, argument) in (0..).zip(arguments.into_iter().flatten()) {
                let (package, type_name) = (walker.package.scope, walker.out.text(type_name));
                let parameter =
                    walker.out.node_with(|facts, node| facts.receiver_parameter(node, package, type_name, position));
                walker.names.bind(argument.text(), parameter, Nature::TypeParameter);
            }
            walker.inside(node, |walker| walker.function(node, syntax, Some(receiver)));
            if walker.out.is_symbol(node) {
                walker.attach(node, name.text(), type_name, syntax);
            }
        });
        self.out.generic_depth -= depth;
    }

    /// Makes the method a member of its receiver's type. The rules find one that is in another file or behind an alias.
    fn attach(&mut self, method: Node, name: &str, type_name: &str, syntax: Syntax<'t>) {
        let key = self.method_key(method, name, syntax);
        let [name_text, key, type_text] = [name, &key, type_name].map(|text| self.out.text(text));
        match self.names.get(type_name).filter(|binding| binding.nature == Nature::Type) {
            Some(owner) => {
                self.out.declares(owner.node, name, Side::Instance, method);
                self.out.facts.own_method(owner.node, name_text, key, method);
                self.out.facts.declared_member(method, owner.node);
            }
            None => self.out.facts.distant_method(method, self.package.scope, type_text, name_text, key),
        }
    }

    /// Makes the node the function, method or function type that the syntax is, and reads any body.
    pub(super) fn function(&mut self, node: Node, syntax: Syntax<'t>, receiver: Option<Parameter<'t>>) {
        let signature = self.out.node();
        let (parameters, results) = (parameters_of(syntax), results_of(syntax));
        let merged = syntax.field("parameters").filter(|list| list.text().starts_with('['));
        let type_parameters = syntax.field("type_parameters").or(merged);
        let is_generic = type_parameters.is_some();
        if is_generic || !results.is_empty() {
            self.out.shape(node);
            self.out.declares(node, "()", Side::Instance, signature);
            self.out.facts.accepts(signature, 0, MANY);
        }
        if is_generic {
            // `f[T]` is written like an item of `f`.
            self.out.declares(node, ITEM, Side::Instance, node);
        }
        self.with_type_parameters(signature, type_parameters, |walker| {
            let own_type = walker.annotations(receiver.as_slice());
            let given = match iterated(&parameters, &results).filter(|_| syntax.kind() == "function_type") {
                Some(yields) => walker.iterator(node, yields),
                None => walker.annotations(&parameters),
            };
            for (position, (parameter, value)) in (0..).zip(parameters.iter().zip(&given)) {
                if let Some(value) = value.filter(|_| is_generic) {
                    walker.out.facts.parameter(
                        signature,
                        position,
                        if parameter.is_variadic { MANY } else { position },
                        value,
                    );
                }
            }
            let returned = walker.annotations(&results);
            for (position, result) in (0..).zip(&returned) {
                match *result {
                    Some(result) if position == 0 => walker.out.facts.returns(signature, result),
                    Some(result) => walker.out.facts.also_returns(signature, position, result),
                    None => {}
                }
            }
            // The names are not in scope in the signature: `func(page page.Page, next page.Page)`.
            let Some(body) = syntax.field("body") else { return };
            let values = own_type.into_iter().chain(given).chain(returned);
            for (parameter, value) in receiver.iter().chain(&parameters).chain(&results).zip(values) {
                let value = if parameter.is_variadic { walker.container(None, value) } else { value };
                parameter.name.into_iter().for_each(|name| walker.declare_local(name, value));
            }
            walker.statements(body);
        });
    }

    /// The type of each parameter, reading a shared annotation once.
    fn annotations(&mut self, parameters: &[Parameter<'t>]) -> Values {
        let mut values = Values::new();
        for group in parameters.chunk_by(|first, second| first.annotation == second.annotation) {
            let value = self.annotation(group[0].annotation);
            values.extend(group.iter().map(|_| value));
        }
        values
    }

    /// Makes the node a function that `range` can go over: `func(yield func(K, V) bool)`.
    fn iterator(&mut self, node: Node, yields: Syntax<'t>) -> Values {
        let yielded = self.annotations(&parameters_of(yields));
        self.out.shape(node);
        self.hold(node, yielded.first().copied().flatten(), yielded.get(1).copied().flatten());
        Values::new()
    }
}

/// The type of `yield`, if these are the parameters and results of an iterator.
fn iterated<'t>(parameters: &[Parameter<'t>], results: &[Parameter<'t>]) -> Option<Syntax<'t>> {
    let ([only], []) = (parameters, results) else { return None };
    let gives_bool = only.annotation.field("result").is_some_and(|result| result.text() == "bool");
    (only.annotation.kind() == "function_type" && gives_bool).then_some(only.annotation)
}
