//! What a front relies on. The command line's tests hold the reports' wording and fields.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use cp_core::{Engine, Options, Status};
use cp_lang::{FlatZinc, Loader, Source};
use cp_workbench::text::Palette;
use cp_workbench::{Effort, Error, Problem, Report, check, compare, explain, solve, trace};
use serde_json::{Value, json};

const RISING: &str = r#"Model(
    title: "</script><b>",
    vars: {"x": Ints("1..3", "1..4")},
    constraints: [
        ForAll("i in 1..2", Holds("x[i] < x[i + 1]")),
        Named("not two", Holds("x[2] != 2")),
    ],
    solve: Minimize("sum(x)"),
)"#;

fn load(model: &str) -> Problem {
    Loader::new("m.ron", model).load().unwrap().into()
}

fn lines(json: &str) -> Vec<Value> {
    assert!(json.ends_with('\n'));
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn questions_and_answers_own_their_data() {
    fn owned<T: Send + 'static>() {}
    owned::<(Problem, Effort, Error, solve::Search, solve::Answer, check::Check)>();
    owned::<(explain::Explanation, trace::Tracer, trace::Trace, compare::Comparison)>();

    let answer = load(RISING).search(Options::new()).keep_history().solve().unwrap();
    let lines = lines(&answer.json());
    assert_eq!(lines[0], json!({"type": "solution", "values": {"x": [1, 3, 4]}, "objective": 8}));
    assert_eq!(lines[1]["status"], "optimal");
    assert!(answer.page().contains(r#""title":"\u003c/script>\u003cb>""#));
}

#[test]
fn a_search_can_be_asked_again() {
    let mut search =
        load(&RISING.replace(r#"solve: Minimize("sum(x)"),"#, "")).search(Options::new());
    assert_eq!(search.count().unwrap().outcome().solutions(), 2);
    let mut seen = Vec::new();
    let answer = search.for_each(|found| {
        seen.push(found.values().to_json());
        ControlFlow::Continue(())
    });
    seen.sort();
    assert_eq!(seen, [r#"{"x":[1,3,4]}"#, r#"{"x":[2,3,4]}"#]);
    assert_eq!(lines(&answer.unwrap().json()).len(), 1, "the solutions are not repeated");
}

#[test]
fn a_candidate_is_judged_only_by_the_problem_that_read_it() {
    let problem = load(RISING);
    let judge = |values: &str| {
        let candidate = problem.read_solution("guess.json", values).unwrap();
        problem.clone().check(&candidate, Options::new()).unwrap().verdict()
    };
    assert_eq!(judge(r#"{"x": [2, null, null]}"#), check::Verdict::Valid);
    assert_eq!(judge(r#"{"x": [1, 2, 3]}"#), check::Verdict::Broken);
    assert_eq!(judge(r#"{"x": [null, null, 3]}"#), check::Verdict::DeadEnd);
    assert_eq!(problem.validate().unwrap().verdict(), check::Verdict::Sound);

    let candidate = problem.read_solution("guess.json", r#"{"x": [1, 3, 4]}"#).unwrap();
    let other = load(r#"Model(vars: {"y": Bool})"#);
    assert!(matches!(other.check(&candidate, Options::new()), Err(Error::Input(_))));
    assert!(other.search(Options::new()).start(&candidate).is_err());
}

#[test]
fn conflicts_traces_and_comparisons_answer() {
    let problem = load(RISING);
    assert_eq!(problem.why_not("x[3] == 3", Options::new()).unwrap().constraints().len(), 3);
    assert!(problem.explain(Options::new()).unwrap().found().is_some());

    let mut json = String::new();
    let trace = problem.trace(Options::new()).keep_page().run(|step| {
        json += &step.json();
        ControlFlow::Continue(())
    });
    let trace = trace.unwrap();
    let lines = lines(&(json + &trace.json()));
    assert_eq!((&lines[0]["type"], lines.len() as u64), (&json!("trace"), trace.events() + 2));
    assert!(trace.page().unwrap().contains("not two"));

    let verdict = |model: &str| load(model).compare(&problem, Options::new()).unwrap().verdict();
    assert_eq!(verdict(&RISING.replace("!= 2", "== 3")), compare::Verdict::Same);
    assert_eq!(verdict(&RISING.replace("sum(x)", "x[1] * 8")), compare::Verdict::Different);

    let experiment = problem.experiment(Options::new());
    let bounds = experiment.runs(Engine::Learning).map(|run| run.unwrap().outcome().bound()[0]);
    assert_eq!(bounds.collect::<Vec<_>>(), [8; 12]);
}

#[test]
fn the_callers_flag_and_deadline_stop_every_question() {
    let problem = load(RISING);
    let interrupted = Effort::default().interrupt(Arc::new(AtomicBool::new(true)));
    let late = Effort::default().time_left(|| Duration::ZERO);
    for (effort, cause) in [(interrupted, "interrupted"), (late, "time ran out")] {
        let answer = problem.search(effort.clone()).solve().unwrap();
        assert_eq!(answer.outcome().status(), Status::Unknown);
        assert!(answer.text(Palette::default()).contains(cause));
        let why = problem.why_not("x[1] == 2", effort.clone()).unwrap();
        assert_eq!(why.verdict(), explain::Verdict::Unknown);
        assert_eq!(problem.compare(&problem, effort).unwrap().verdict(), compare::Verdict::Unknown);
    }
}

#[test]
fn flatzinc_is_refused_where_a_question_needs_ron() {
    let text = "var 1..3: x :: output_var; solve maximize x;";
    let flat = Problem::from(FlatZinc::read(&Source::new("m.fzn", text)).unwrap());
    assert_eq!(flat.search(Options::new()).solve().unwrap().outcome().bound(), [3]);
    let refusals = [
        flat.why_not("x == 1", Options::new()).unwrap_err(),
        flat.compare(&load(RISING), Options::new()).unwrap_err(),
        load(RISING).compare(&flat, Options::new()).unwrap_err(),
    ];
    assert!(refusals.iter().all(|error| error.to_string().contains("needs a RON model")));
}
