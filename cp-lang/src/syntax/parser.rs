//! A recursive-descent parser, with one function for each level of binding.

use std::ops::Range;

use super::lexer::{Token, next_token};
use super::{Ast, Call, Connective, FUNCTIONS, Factor, Generator, Items, Kind, Relation};
use crate::Diagnostic;
use crate::diagnostic::words::quote;
use crate::outline::Text;
use crate::value::Value;

/// One level as people count them, such as `-(…)`, can be two here.
const MAX_NESTING: usize = 2 * 100 + 8;

const CONNECTIVES: [(&str, Connective); 4] = [
    ("<->", Connective::Iff),
    ("->", Connective::Implies),
    ("or", Connective::Or),
    ("and", Connective::And),
];

type Parsed<T = Ast> = Result<T, Diagnostic>;

pub(crate) struct Parser<'a> {
    text: &'a Text<'a>,
    /// Offsets here count bytes of the text's contents.
    limit: usize,
    token: Token,
    at: Range<usize>,
    previous_end: usize,
    nesting: usize,
}

impl<'a> Parser<'a> {
    /// An expression, or a list without brackets.
    pub fn expression(text: &'a Text<'a>) -> Parsed {
        Self::whole(text, 0..text.contents.len(), |parser| parser.bare_list(Token::End))
    }

    /// The head of a `ForAll`.
    pub fn loop_head(text: &'a Text<'a>) -> Parsed<Vec<Generator>> {
        Self::whole(text, 0..text.contents.len(), Self::generators)
    }

    /// A name with expressions in braces: its plain pieces, and the expression between each two.
    pub fn template(text: &'a Text<'a>) -> Parsed<(Vec<String>, Vec<Ast>)> {
        let (mut pieces, mut piece, mut holes, mut at) = (Vec::new(), String::new(), Vec::new(), 0);
        while let Some(plain) = text.contents[at..].find(['{', '}']) {
            piece += &text.contents[at..at + plain];
            at += plain;
            let rest = &text.contents[at..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                piece += &rest[..1];
                at += 2;
            } else if rest.starts_with('}') || !rest.contains('}') {
                let lone = text.error(at..at + 1, format!("this `{}` has no partner", &rest[..1]));
                return Err(lone.with_help("write `{{` or `}}` for the plain character"));
            } else {
                let mut parser = Self::new(text, at + 1..text.contents.len())?;
                holes.push(parser.bare_list(Token::End)?);
                if parser.token != Token::Fixed("}") {
                    return Err(parser.unexpected("`}`"));
                }
                pieces.push(std::mem::take(&mut piece));
                at = parser.at.end;
            }
        }
        pieces.push(piece + &text.contents[at..]);
        Ok((pieces, holes))
    }

    fn new(text: &'a Text<'a>, within: Range<usize>) -> Parsed<Self> {
        let (token, at) = next_token(text, within.clone())?;
        Ok(Self { text, limit: within.end, token, at, previous_end: within.start, nesting: 0 })
    }

    fn whole<T>(
        text: &'a Text<'a>,
        within: Range<usize>,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let mut parser = Self::new(text, within)?;
        let parsed = parse(&mut parser)?;
        match parser.token {
            Token::End => Ok(parsed),
            _ => Err(parser.unexpected("an operator or the end of the expression")),
        }
    }

    fn advance(&mut self) -> Parsed<()> {
        self.previous_end = self.at.end;
        (self.token, self.at) = next_token(self.text, self.at.end..self.limit)?;
        Ok(())
    }

    fn eat(&mut self, symbol: &'static str) -> Parsed<bool> {
        let found = self.token == Token::Fixed(symbol);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn expect(&mut self, symbol: &'static str) -> Parsed<()> {
        if self.eat(symbol)? { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    fn spelling(&self) -> &'a str {
        &self.text.contents[self.at.clone()]
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = match self.token {
            Token::End => "the end of the expression".to_owned(),
            _ => quote(self.spelling()),
        };
        let help = match self.spelling() {
            _ if wanted == "`else`" => Some("an `if` needs an `else`; for a rule, write `a -> b`"),
            "mod" => Some("write `%` for a remainder"),
            "div" => Some("write `/` to divide"),
            "xor" => Some("write `(a) != (b)` for \"exactly one of the two\""),
            "implies" => Some("write `->`"),
            "elseif" | "elif" => Some("write `else if`"),
            "endif" => Some("leave out `endif`"),
            "AND" | "OR" | "NOT" | "IN" => Some("operators are written in lower case"),
            "if" => Some("write `if c then a else b` to choose, and `where` to filter a loop"),
            "for" => Some("a loop is written `e for i in s, j in t`, with one item and one `for`"),
            "not" => Some("put `not …` in brackets"),
            ".." => Some("a range needs both ends, as in `2..n`"),
            _ => None,
        };
        self.text
            .error(self.at.clone(), format!("expected {wanted}, found {found}"))
            .with_any_help(help)
    }

    /// A node for all that was read since `start`.
    fn node(&self, start: usize, kind: Kind) -> Ast {
        Ast { kind, span: self.text.locate(start..self.previous_end.max(start)) }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let fault = self.text.error(self.at.clone(), "this is nested more than 100 deep");
            return Err(fault.with_help("name a part of it with `Let`"));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.deepen()?;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn items(&mut self, closer: Token) -> Parsed<Items> {
        let mut list = Items { items: Vec::new(), generators: Vec::new() };
        while self.token != closer {
            list.items.push(self.logic(0)?);
            if list.items.len() == 1 && self.eat("for")? {
                list.generators = self.nested(Self::generators)?;
                break;
            }
            if !self.eat(",")? {
                break;
            }
        }
        Ok(list)
    }

    /// A lone item stands for itself.
    fn bare_list(&mut self, closer: Token) -> Parsed {
        let start = self.at.start;
        let mut list = self.items(closer)?;
        Ok(match list.items.len() {
            1 if list.generators.is_empty() => list.items.remove(0),
            _ => self.node(start, Kind::Bare(list.into())),
        })
    }

    fn generators(&mut self) -> Parsed<Vec<Generator>> {
        let (nesting, mut generators) = (self.nesting, Vec::new());
        loop {
            let mut variables = Vec::new();
            while variables.is_empty() || self.eat(",")? {
                if self.token != Token::Name {
                    return Err(self.unexpected("the name of a loop variable, as in `i in 1..n`"));
                }
                variables.push((self.spelling().into(), self.text.locate(self.at.clone())));
                self.deepen()?;
                self.advance()?;
            }
            self.expect("in")?;
            let source = self.logic(0)?;
            let filter = if self.eat("where")? { Some(self.logic(0)?) } else { None };
            generators.push(Generator { variables, source, filter, independent: false });
            if !self.eat(",")? {
                self.nesting = nesting;
                return Ok(generators);
            }
        }
    }

    /// Operands with `symbol` between them.
    fn run(
        &mut self,
        symbol: &'static str,
        operand: impl Fn(&mut Self) -> Parsed,
        kind: impl FnOnce(Vec<Ast>) -> Kind,
    ) -> Parsed {
        let (start, first) = (self.at.start, operand(self)?);
        if self.token != Token::Fixed(symbol) {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.eat(symbol)? {
            operands.push(operand(self)?);
        }
        Ok(self.node(start, kind(operands)))
    }

    /// Level 0 is a whole expression.
    fn logic(&mut self, level: usize) -> Parsed {
        let Some(&(symbol, connective)) = CONNECTIVES.get(level) else {
            return self.negation();
        };
        self.run(symbol, |parser| parser.logic(level + 1), |parts| Kind::Logic(connective, parts))
    }

    fn negation(&mut self) -> Parsed {
        let start = self.at.start;
        if !self.eat("not")? {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.node(start, Kind::Not(inner.into())))
    }

    fn comparison(&mut self) -> Parsed {
        let (start, first, mut rest) = (self.at.start, self.join()?, Vec::new());
        while let Some(relation) = self.relation()? {
            rest.push((relation, self.join()?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            self.node(start, Kind::Compare(first.into(), rest))
        })
    }

    fn relation(&mut self) -> Parsed<Option<Relation>> {
        let relation = match self.token {
            Token::Fixed("==") => Relation::Equal,
            Token::Fixed("!=") => Relation::Unequal,
            Token::Fixed("<") => Relation::Less,
            Token::Fixed("<=") => Relation::AtMost,
            Token::Fixed(">") => Relation::Greater,
            Token::Fixed(">=") => Relation::AtLeast,
            Token::Fixed("in") => Relation::In,
            Token::Fixed("not") => Relation::NotIn,
            _ => return Ok(None),
        };
        self.advance()?;
        if relation == Relation::NotIn {
            self.expect("in")?;
        }
        Ok(Some(relation))
    }

    fn join(&mut self) -> Parsed {
        self.run("++", Self::range, Kind::Join)
    }

    fn range(&mut self) -> Parsed {
        let (start, low) = (self.at.start, self.sum()?);
        if !self.eat("..")? {
            return Ok(low);
        }
        let high = self.sum()?;
        Ok(self.node(start, Kind::Range([low, high].into())))
    }

    fn sum(&mut self) -> Parsed {
        let (start, first) = (self.at.start, self.product()?);
        if !matches!(self.token, Token::Fixed("+" | "-")) {
            return Ok(first);
        }
        let mut terms = vec![(1, first)];
        while let Token::Fixed(sign @ ("+" | "-")) = self.token {
            self.advance()?;
            terms.push((if sign == "+" { 1 } else { -1 }, self.product()?));
        }
        Ok(self.node(start, Kind::Sum(terms)))
    }

    fn product(&mut self) -> Parsed {
        let (start, first, mut rest) = (self.at.start, self.signed()?, Vec::new());
        loop {
            let factor = match self.token {
                Token::Fixed("*") => Factor::Times,
                Token::Fixed("/") => Factor::Over,
                Token::Fixed("%") => Factor::Remainder,
                _ if rest.is_empty() => return Ok(first),
                _ => return Ok(self.node(start, Kind::Product(first.into(), rest))),
            };
            self.advance()?;
            rest.push((factor, self.signed()?));
        }
    }

    fn signed(&mut self) -> Parsed {
        let start = self.at.start;
        if self.eat("-")? {
            let inner = self.nested(Self::signed)?;
            return Ok(self.node(start, Kind::Sum(vec![(-1, inner)])));
        }
        let base = self.indexed()?;
        if !self.eat("^")? {
            return Ok(base);
        }
        let exponent = self.nested(Self::signed)?;
        Ok(self.node(start, Kind::Power([base, exponent].into())))
    }

    fn indexed(&mut self) -> Parsed {
        let (start, nesting, mut array) = (self.at.start, self.nesting, self.primary()?);
        while self.eat("[")? {
            self.deepen()?;
            let mut indices = Vec::new();
            while indices.is_empty() || self.eat(",")? {
                let start = self.at.start;
                let whole = self.eat("..")?;
                indices.push(if whole { self.node(start, Kind::Whole) } else { self.logic(0)? });
            }
            self.expect("]")?;
            array = self.node(start, Kind::Index(array.into(), indices));
        }
        self.nesting = nesting;
        Ok(array)
    }

    fn primary(&mut self) -> Parsed {
        let (start, token, spelling) = (self.at.start, self.token, self.spelling());
        let starts_value = matches!(token, Token::Fixed("(" | "[" | "{" | "if" | "true" | "false"));
        if matches!(token, Token::End | Token::Fixed(_)) && !starts_value {
            return Err(self.unexpected("a value"));
        }
        self.advance()?;
        let kind = match token {
            Token::Int(value) => Kind::Known(Value::int(value)),
            Token::Label => Kind::Label(spelling[1..spelling.len() - 1].replace("''", "'")),
            Token::Name if self.eat("(")? => Kind::Call(self.call(start, spelling)?),
            Token::Name => Kind::Name(spelling.to_owned()),
            Token::Fixed("(") => self.enclosed(")", Self::bare_list)?.kind,
            Token::Fixed("[") => Kind::List(self.enclosed("]", Self::items)?.into()),
            Token::Fixed("{") => Kind::Set(self.enclosed("}", Self::items)?.into()),
            Token::Fixed("if") => Kind::If(self.nested(Self::choice)?),
            _ => Kind::Known(Value::Bool(spelling == "true")),
        };
        Ok(self.node(start, kind))
    }

    fn enclosed<T>(
        &mut self,
        closer: &'static str,
        parse: fn(&mut Self, Token) -> Parsed<T>,
    ) -> Parsed<T> {
        let inner = self.nested(|parser| parse(parser, Token::Fixed(closer)))?;
        self.expect(closer)?;
        Ok(inner)
    }

    fn call(&mut self, start: usize, name: &str) -> Parsed<Box<Call>> {
        Ok(Box::new(Call {
            name: name.to_owned(),
            name_span: self.text.locate(start..start + name.len()),
            function: FUNCTIONS.iter().find(|entry| entry.0 == name).map(|entry| entry.1),
            argument: self.enclosed(")", Self::bare_list)?,
        }))
    }

    fn choice(&mut self) -> Parsed<Box<[Ast; 3]>> {
        let test = self.logic(0)?;
        self.expect("then")?;
        let then = self.logic(0)?;
        self.expect("else")?;
        Ok([test, then, self.logic(0)?].into())
    }
}
