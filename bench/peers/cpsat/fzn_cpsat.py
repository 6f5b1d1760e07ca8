#!/usr/bin/env python3
"""Solve an integer/Boolean FlatZinc model with OR-Tools CP-SAT's Python API.

Compile the model against the `mznlib` directory beside this file, which declares
the `cpsat_*` constraints. Only the last solution found is printed. The time limit
and the reported solve time cover CP-SAT alone, not parsing or model building.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from ortools.sat.python import cp_model as cp
from ortools.util.python.sorted_interval_list import Domain

Term = cp.IntVar | int  # Booleans are 0/1.
Terms = Sequence[Term]
Ints = Sequence[int]

# Domain of `var int`: small enough that a product of two fits in 64 bits.
UNBOUNDED = Domain(-(2**31 - 1), 2**31 - 1)
NON_NEGATIVE = Domain(0, cp.INT_MAX)
NON_ZERO = Domain(0, 0).complement()


class FlatZincError(Exception):
    """The input is malformed or uses something unsupported."""


# Parsing. An expression is an int, a range, a frozenset, a list, a Call, or a str
# (an identifier, or a string or float literal).


class Call(NamedTuple):
    name: str
    args: list[Any]


class Declaration(NamedTuple):
    type: Any  # "int", "bool", "set" or a set of values; for arrays, of the elements.
    annotations: list[Any]
    value: Any  # None for a fresh variable.


class FlatZinc:
    """The items of a FlatZinc file, with identifiers left unresolved."""

    TOKEN = re.compile(r'%.*|"(?:\\.|[^"\\])*"|-?\d+\.\d+(?:[eE][-+]?\d+)?|-?\w+|::|\.\.|\S')

    def __init__(self, lines: Iterable[str]) -> None:
        self.declarations: dict[str, Declaration] = {}
        self.constraints: list[Call] = []
        self.search: list[Any] = []
        self.goal = ""
        self.objective: Any = None
        self._tokens: Iterator[str] = (
            token for line in lines for token in self.TOKEN.findall(line) if token[0] != "%"
        )
        self._next = next(self._tokens, "")
        while self._next:
            self._item()
            self._expect(";")
        if self.goal not in ("satisfy", "minimize", "maximize"):
            raise FlatZincError("missing or malformed solve item")

    def _take(self) -> str:
        token, self._next = self._next, next(self._tokens, "")
        if not token:
            raise FlatZincError("unexpected end of file")
        return token

    def _accept(self, token: str) -> bool:
        return self._next == token and bool(self._take())

    def _expect(self, token: str) -> None:
        if (found := self._take()) != token:
            raise FlatZincError(f"expected '{token}', found '{found}'")

    def _item(self) -> None:
        if self._accept("predicate"):
            while self._next != ";":
                self._take()
        elif self._accept("constraint"):
            self.constraints.append(self._expression())
            self._annotations()
        elif self._accept("solve"):
            self.search = self._annotations()
            self.goal = self._take()
            if self.goal != "satisfy":
                self.objective = self._expression()
        else:
            self._declaration()

    def _declaration(self) -> None:
        if self._accept("array"):
            self._expression()
            self._expect("of")
        is_variable = self._accept("var")
        type_ = self._expression()
        if type_ == "set":
            self._expect("of")
            self._expression()
        self._expect(":")
        name = self._take()
        if is_variable and isinstance(type_, str) and type_ not in ("int", "bool"):
            raise FlatZincError(f"unsupported variable {name}: only int and bool are handled")
        annotations = self._annotations()
        value = self._expression() if self._accept("=") else None
        self.declarations[name] = Declaration(type_, annotations, value)

    def _annotations(self) -> list[Any]:
        annotations = []
        while self._accept("::"):
            annotations.append(self._expression())
        return annotations

    def _sequence(self, close: str) -> list[Any]:
        items = []
        while self._next != close:
            items.append(self._expression())
            if not self._accept(","):
                break
        self._expect(close)
        return items

    def _expression(self) -> Any:
        token = self._take()
        if token == "[":
            return self._sequence("]")
        if token == "{":
            return frozenset(self._sequence("}"))
        if token in ("false", "true"):
            return int(token == "true")
        if token.lstrip("-").isdigit():
            return range(int(token), int(self._take()) + 1) if self._accept("..") else int(token)
        if self._accept(".."):
            return f"{token}..{self._take()}"
        return Call(token, self._sequence(")")) if self._accept("(") else token


# Model building.

RELATIONS: dict[str, Callable[[int], Domain]] = {
    "eq": lambda c: Domain(c, c),
    "ne": lambda c: Domain(c, c).complement(),
    "le": lambda c: Domain(cp.INT_MIN, c),
    "lt": lambda c: Domain(cp.INT_MIN, c - 1),
    "ge": lambda c: Domain(c, cp.INT_MAX),
    "gt": lambda c: Domain(c + 1, cp.INT_MAX),
}

# Selections that CP-SAT lacks fall back to input order and the smallest value.
VARIABLE_SELECTION = {
    "first_fail": cp.CHOOSE_MIN_DOMAIN_SIZE,
    "most_constrained": cp.CHOOSE_MIN_DOMAIN_SIZE,
    "dom_w_deg": cp.CHOOSE_MIN_DOMAIN_SIZE,
    "anti_first_fail": cp.CHOOSE_MAX_DOMAIN_SIZE,
    "smallest": cp.CHOOSE_LOWEST_MIN,
    "largest": cp.CHOOSE_HIGHEST_MAX,
}
VALUE_SELECTION = {
    "indomain_max": cp.SELECT_MAX_VALUE,
    "indomain_split": cp.SELECT_LOWER_HALF,
    "indomain_reverse_split": cp.SELECT_UPPER_HALF,
    "indomain_median": cp.SELECT_MEDIAN_VALUE,
    "indomain_middle": cp.SELECT_MEDIAN_VALUE,
    "indomain_random": cp.SELECT_RANDOM_HALF,
}


def to_domain(values: range | frozenset[int]) -> Domain:
    if isinstance(values, range) and values:
        return Domain(values[0], values[-1])
    return Domain.from_values(list(values))


def domain_of(x: Term) -> Domain:
    return Domain(x, x) if isinstance(x, int) else Domain.from_flat_intervals(list(x.proto.domain))


def is_within(x: Term, domain: Domain) -> bool:
    return bool(domain_of(x).intersection_with(domain.complement()).is_empty())


class Builder:
    """Translates parsed FlatZinc into a CP-SAT model."""

    def __init__(self, fzn: FlatZinc) -> None:
        self.fzn = fzn
        self.model = cp.CpModel()
        self.values: dict[str, Any] = {}
        self.aliases = {c.args[1]: c.args[0] for c in fzn.constraints if c.name == "bool2int"}
        for name in fzn.declarations:
            self.resolve(name)
        handlers = self.handlers()
        for name, args in fzn.constraints:
            if name not in handlers:
                raise FlatZincError(f"unsupported constraint {name}")
            handlers[name](*self.resolve(args))
        self.add_search(fzn.search)
        if fzn.goal == "minimize":
            self.model.minimize(self.resolve(fzn.objective))
        elif fzn.goal == "maximize":
            self.model.maximize(self.resolve(fzn.objective))

    def resolve(self, expression: Any) -> Any:
        """Replace identifiers by their values, creating variables on first use."""
        if isinstance(expression, list):
            return [self.resolve(item) for item in expression]
        if not isinstance(expression, str):
            return expression
        if expression not in self.values:
            self.values[expression] = self.define(expression)
        return self.values[expression]

    def define(self, name: str) -> Any:
        if name not in self.fzn.declarations:
            raise FlatZincError(f"unknown identifier or unsupported literal {name}")
        type_, _, value = self.fzn.declarations[name]
        domain = None if isinstance(type_, str) else to_domain(type_)
        if value is None:
            value = self.aliases.get(name)
        if value is None:
            if type_ == "bool":
                return self.model.new_bool_var("")
            return self.new_variable(UNBOUNDED if domain is None else domain)
        value = self.resolve(value)
        if domain is not None:
            for x in value if isinstance(value, list) else [value]:
                if not is_within(x, domain):
                    self.member(x, domain)
        return value

    def new_variable(self, domain: Domain) -> cp.IntVar:
        if domain.is_empty():
            self.model.add_bool_or([])
            return self.model.new_constant(1)  # A valid size or divisor.
        return self.model.new_int_var_from_domain(domain, "")

    def restricted(self, x: Term, domain: Domain) -> Term:
        """A term equal to `x` whose declared domain lies within `domain`."""
        if is_within(x, domain):
            return x
        copy = self.new_variable(domain_of(x).intersection_with(domain))
        self.model.add(copy == x)
        return copy

    def literal(self, b: Term) -> cp.IntVar:
        return self.model.new_constant(b) if isinstance(b, int) else b

    def literals(self, positive: Terms, negative: Terms = ()) -> list[Any]:
        return [self.literal(b) for b in positive] + [~self.literal(b) for b in negative]

    def handlers(self) -> dict[str, Callable[..., object]]:
        """Map each supported constraint name to the function that posts it."""
        m = self.model
        table: dict[str, Callable[..., object]] = {
            "int_abs": lambda a, c: m.add_abs_equality(c, a),
            "int_plus": lambda a, b, c: m.add(a + b == c),
            "int_times": lambda a, b, c: m.add_multiplication_equality(c, [a, b]),
            "int_div": self.divide,
            "int_mod": self.modulo,
            "int_pow": self.power,
            "int_pow_fixed": self.power,
            "int_max": lambda a, b, c: m.add_max_equality(c, [a, b]),
            "int_min": lambda a, b, c: m.add_min_equality(c, [a, b]),
            "array_int_maximum": m.add_max_equality,
            "array_int_minimum": m.add_min_equality,
            "set_in": lambda x, s: self.member(x, to_domain(s)),
            "set_in_reif": lambda x, s, r: self.member(x, to_domain(s), r),
            "bool2int": lambda a, b: a is b or m.add(a == b),
            "bool_not": partial(self.compare, "ne"),
            "bool_xor": partial(self.compare, "ne"),
            "bool_xor_reif": partial(self.compare, "ne"),
            "bool_and": lambda a, b, r: self.conjunction([a, b], r),
            "bool_or": lambda a, b, r: self.clause([a, b], [], r),
            "bool_clause": self.clause,
            "bool_clause_reif": self.clause,
            "array_bool_and": self.conjunction,
            "array_bool_or": lambda bs, r: self.clause(bs, [], r),
            "array_bool_xor": lambda bs: m.add_bool_xor(self.literals(bs)),
            "cpsat_all_different": m.add_all_different,
            "cpsat_subcircuit": self.subcircuit,
            "cpsat_cumulative": self.cumulative,
            "cpsat_disjunctive": self.disjunctive,
            "cpsat_diffn": self.diffn,
            "cpsat_table": self.table,
            "cpsat_regular": self.regular,
            "cpsat_inverse": self.inverse,
        }
        for kind in ("int", "bool"):
            for name in (f"array_{kind}_element", f"array_var_{kind}_element"):
                table[name] = lambda i, xs, y: m.add_element(i - 1, xs, y)
            for relation in RELATIONS:
                for suffix in ("", "_reif", "_imp"):
                    half = suffix == "_imp"
                    table[f"{kind}_{relation}{suffix}"] = partial(self.compare, relation, half=half)
                    table[f"{kind}_lin_{relation}{suffix}"] = partial(
                        self.linear, relation, half=half
                    )
        return table

    def member(self, expression: Any, domain: Domain, r: Term = 1, half: bool = False) -> None:
        """Post `r <-> expression in domain`, or only `->` if `half`."""
        post = self.model.add_linear_expression_in_domain
        if not isinstance(r, int):
            post(expression, domain).only_enforce_if(r)
            if not half:
                post(expression, domain.complement()).only_enforce_if(~r)
        elif r:
            post(expression, domain)
        elif not half:
            post(expression, domain.complement())

    def compare(self, relation: str, a: Term, b: Term, r: Term = 1, half: bool = False) -> None:
        self.linear(relation, [1], [a], b, r, half)

    def linear(
        self, relation: str, weights: Ints, xs: Terms, c: Term, r: Term = 1, half: bool = False
    ) -> None:
        if not isinstance(c, int):
            weights, xs, c = [*weights, -1], [*xs, c], 0
        self.member(cp.LinearExpr.weighted_sum(xs, weights), RELATIONS[relation](c), r, half)

    def clause(self, positive: Terms, negative: Terms, r: Term = 1) -> None:
        if isinstance(r, int) and r:
            self.model.add_bool_or(self.literals(positive, negative))
        else:
            self.model.add_bool_or(self.literals(positive, [*negative, r]))
            self.model.add_bool_and(self.literals(negative, positive)).only_enforce_if(
                ~self.literal(r)
            )

    def conjunction(self, bs: Terms, r: Term) -> None:
        self.model.add_bool_and(self.literals(bs)).only_enforce_if(self.literal(r))
        self.clause([r], bs)

    def divide(self, a: Term, b: Term, c: Term) -> None:
        self.model.add_division_equality(c, a, self.restricted(b, NON_ZERO))

    def modulo(self, a: Term, b: Term, c: Term) -> None:
        # CP-SAT needs a positive modulus; a truncated remainder ignores its sign.
        if not is_within(b, Domain(1, cp.INT_MAX)):
            domain = domain_of(b)
            magnitude = self.new_variable(Domain(1, max(1, -domain.min(), domain.max())))
            self.model.add_abs_equality(magnitude, b)
            b = magnitude
        self.model.add_modulo_equality(c, a, b)

    def power(self, x: Term, exponent: Term, z: Term) -> None:
        if not isinstance(exponent, int):
            raise FlatZincError("unsupported constraint int_pow with a variable exponent")
        if exponent < 0:  # 1 div x^n depends only on the parity of n.
            inverse = self.new_variable(Domain(-1, 1))
            self.divide(1, x, inverse)
            x, exponent = inverse, 2 - exponent % 2
        self.model.add_multiplication_equality(z, [x] * exponent or [1])

    def subcircuit(self, successors: Terms, first: int) -> None:
        nodes = range(first, first + len(successors))
        arcs = []
        for tail, x in enumerate(successors):
            bounds = domain_of(self.restricted(x, to_domain(nodes))).flattened_intervals()
            for low, high in zip(bounds[::2], bounds[1::2], strict=True):
                for head in range(max(low, first), min(high + 1, nodes.stop)):
                    taken = self.model.new_bool_var("")
                    self.compare("eq", x, head, taken)
                    arcs.append((tail, head - first, taken))
        if arcs:
            self.model.add_circuit(arcs)

    def intervals(self, starts: Terms, sizes: Terms, strict: bool = True) -> list[cp.IntervalVar]:
        """Unless `strict`, an interval is absent when its size is zero."""
        m, result = self.model, []
        for start, size in zip(starts, sizes, strict=True):
            size = self.restricted(size, NON_NEGATIVE)
            if isinstance(size, int):
                end = start + size
            else:
                s, d = domain_of(start), domain_of(size)
                end = m.new_int_var(s.min() + d.min(), s.max() + d.max(), "")
                m.add(start + size == end)
            if strict or is_within(size, NON_ZERO):
                result.append(m.new_interval_var(start, size, end, ""))
            else:
                present = m.new_bool_var("")
                self.compare("gt", size, 0, present)
                result.append(m.new_optional_interval_var(start, size, end, present, ""))
        return result

    def cumulative(self, starts: Terms, sizes: Terms, demands: Terms, capacity: Term) -> None:
        demands = [self.restricted(demand, NON_NEGATIVE) for demand in demands]
        self.model.add_cumulative(self.intervals(starts, sizes), demands, capacity)

    def disjunctive(self, starts: Terms, sizes: Terms, strict: bool) -> None:
        self.model.add_no_overlap(self.intervals(starts, sizes, strict))

    def diffn(self, x: Terms, y: Terms, dx: Terms, dy: Terms, strict: bool) -> None:
        self.model.add_no_overlap_2d(self.intervals(x, dx, strict), self.intervals(y, dy, strict))

    def table(self, xs: Terms, cells: Ints) -> None:
        rows = [cells[i : i + len(xs)] for i in range(0, len(cells), len(xs))]
        self.model.add_allowed_assignments(xs, rows)

    def regular(self, xs: Terms, symbols: Any, targets: Ints, start: int, accepting: Any) -> None:
        """`targets` has one row per state, numbered from 1, and 0 where there is no move."""
        alphabet = sorted(symbols)
        moves = [
            (i // len(alphabet) + 1, alphabet[i % len(alphabet)], target)
            for i, target in enumerate(targets)
            if target
        ]
        if xs and moves and accepting:
            self.model.add_automaton(xs, start, sorted(accepting), moves)
        elif xs or start not in accepting:
            self.model.add_bool_or([])

    def inverse(self, f: Terms, f_first: int, g: Terms, g_first: int) -> None:
        def zero_based(x: Term, first: int) -> cp.IntVar:
            shifted = self.model.new_int_var(0, len(f) - 1, "")
            self.model.add(shifted == x - first)
            return shifted

        self.model.add_inverse(
            [zero_based(x, g_first) for x in f], [zero_based(x, f_first) for x in g]
        )

    def add_search(self, annotations: list[Any]) -> None:
        for name, args in (a for a in annotations if isinstance(a, Call)):
            if name == "seq_search":
                self.add_search(args[0])
            elif name in ("int_search", "bool_search"):
                if xs := [x for x in self.resolve(args[0]) if not isinstance(x, int)]:
                    self.model.add_decision_strategy(
                        xs,
                        VARIABLE_SELECTION.get(args[1], cp.CHOOSE_FIRST),
                        VALUE_SELECTION.get(args[2], cp.SELECT_MIN_VALUE),
                    )


# Solving and output.


def print_solution(builder: Builder, solver: cp.CpSolver) -> None:
    def show(x: Term, type_: Any) -> str:
        value = solver.value(x)
        return ("false", "true")[value] if type_ == "bool" else str(value)

    for name, (type_, marks, _) in builder.fzn.declarations.items():
        for annotation in marks:
            if annotation == "output_var":
                print(f"{name} = {show(builder.values[name], type_)};")
            elif isinstance(annotation, Call) and annotation.name == "output_array":
                axes = [f"{r.start}..{r.stop - 1}" if r else "1..0" for r in annotation.args[0]]
                items = ", ".join(show(x, type_) for x in builder.values[name])
                print(f"{name} = array{len(axes)}d({', '.join(axes)}, [{items}]);")
    print("----------")


def solve(builder: Builder, options: argparse.Namespace) -> None:
    solver = cp.CpSolver()
    solver.parameters.num_workers = options.p
    if options.t > 0:
        solver.parameters.max_time_in_seconds = options.t / 1000
    if options.r is not None:
        solver.parameters.random_seed = options.r % 2**31
    # With several workers, CP-SAT's portfolio gives the annotations a worker of their own.
    if not options.f and options.p == 1 and len(builder.model.proto.search_strategy):
        solver.parameters.search_branching = cp.FIXED_SEARCH
        # Otherwise presolve may discard the solution that the annotations lead to.
        solver.parameters.keep_all_feasible_solutions_in_presolve = True

    status = solver.solve(builder.model)
    if status == cp.MODEL_INVALID:
        raise FlatZincError(f"CP-SAT rejected the model: {solver.solution_info()}")
    statistics = {"solveTime": f"{solver.wall_time:.6f}"}
    if status in (cp.OPTIMAL, cp.FEASIBLE):
        print_solution(builder, solver)
        if builder.fzn.goal != "satisfy":
            statistics["objective"] = str(solver.value(builder.resolve(builder.fzn.objective)))
            if status == cp.OPTIMAL:
                print("==========")
    else:
        print("=====UNSATISFIABLE=====" if status == cp.INFEASIBLE else "=====UNKNOWN=====")
    if options.s:
        for name, value in statistics.items():
            print(f"%%%mzn-stat: {name}={value}")
        print("%%%mzn-stat-end")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="FlatZinc model")
    parser.add_argument("-t", type=int, default=0, metavar="MS", help="solve time limit (0: none)")
    parser.add_argument("-f", action="store_true", help="free search: annotations are only hints")
    parser.add_argument("-p", type=int, default=1, metavar="N", help="workers (default 1)")
    parser.add_argument("-r", type=int, metavar="SEED", help="random seed")
    parser.add_argument("-s", action="store_true", help="print statistics")
    parser.add_argument("-a", "-i", action="store_true", help="accepted and ignored")
    options = parser.parse_args()
    try:
        with open(options.file, encoding="utf-8") as lines:
            fzn = FlatZinc(lines)
        solve(Builder(fzn), options)
    except (FlatZincError, OSError) as error:
        sys.exit(f"{parser.prog}: error: {error}")


if __name__ == "__main__":
    main()
