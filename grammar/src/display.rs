//! Prints Datalog back as text that parses to the same tree.

use std::fmt::{Display, Formatter, Result, Write};

use crate::ast::{
    Aggregation, Atom, Column, Comparison, Declaration, Goal, Literal, Operator, Program, Rule, Term, TermKind, Tier,
};

struct Commas<'a, T>(&'a [T]);

impl<T: Display> Display for Commas<'_, T> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (index, item) in self.0.iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}

impl Display for Program {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.declarations.iter().try_for_each(|declaration| writeln!(f, "{declaration}"))?;
        self.rules.iter().try_for_each(|rule| writeln!(f, "{rule}"))?;
        self.goal.iter().try_for_each(|goal| writeln!(f, "{goal}"))
    }
}

impl Display for Declaration {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "rel {}({}).", self.name, Commas(&self.columns))
    }
}

impl Display for Column {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}: {}", self.name, self.type_name)
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if let Some(label) = &self.label {
            write!(f, "{} {}: ", label.tier, label.name)?;
        }
        write!(f, "{}{}{}.", self.head, if self.body.is_empty() { "" } else { " :- " }, Commas(&self.body))
    }
}

impl Display for Goal {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "?- {}.", Commas(&self.body))
    }
}

impl Display for Atom {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}({})", self.relation, Commas(&self.arguments))
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Literal::Atom(atom) => write!(f, "{atom}"),
            Literal::Not(atom) => write!(f, "not {atom}"),
            Literal::Compare { left, operator, right, .. } => write!(f, "{left} {operator} {right}"),
            Literal::Aggregate { result, function, over, body, .. } => {
                write!(f, "{result} = {function}({} : {})", Commas(over), Commas(body))
            }
            Literal::In { negated, element, set, .. } => {
                write!(f, "{}{element} in {{{}}}", if *negated { "not " } else { "" }, set.span.text())
            }
        }
    }
}

impl Display for Term {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.kind {
            TermKind::Variable(name) => f.write_str(name),
            TermKind::Wildcard => f.write_str("_"),
            TermKind::Integer(value) => write!(f, "{value}"),
            TermKind::Text(text) => write_quoted(f, text),
            TermKind::Arithmetic(left, operator, right) => {
                write_operand(f, left)?;
                write!(f, " {operator} ")?;
                write_operand(f, right)
            }
            TermKind::Set(set) => write!(f, "{{{}}}", set.span.text()),
        }
    }
}

fn write_operand(f: &mut Formatter, term: &Term) -> Result {
    if matches!(term.kind, TermKind::Arithmetic(..)) { write!(f, "({term})") } else { write!(f, "{term}") }
}

fn write_quoted(f: &mut Formatter, text: &str) -> Result {
    f.write_char('"')?;
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => write!(f, "{}", character.escape_default())?,
            _ => f.write_char(character)?,
        }
    }
    f.write_char('"')
}

impl Display for Comparison {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match self {
            Comparison::Equal => "=",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
            Comparison::Matches => "~",
        })
    }
}

impl Display for Operator {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match self {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply => "*",
            Operator::Divide => "/",
        })
    }
}

impl Display for Aggregation {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match self {
            Aggregation::Count => "count",
            Aggregation::Sum => "sum",
            Aggregation::Min => "min",
            Aggregation::Max => "max",
        })
    }
}

impl Display for Tier {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.pad(self.name())
    }
}
