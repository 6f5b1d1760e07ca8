//! The gallery against known answers, and `cpkit examples`.
//!
//! The optima were proved separately: by CP-SAT, by dynamic programming for the knapsacks, and by
//! trying every tour of the eight towns and every colouring of the map.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Call, Scratch, cpkit, root};

/// Runs in `models/`, as the models' comments do.
fn call(command: &str, args: &str) -> Call {
    cpkit([command, "--json"]).args(args.split_whitespace()).within(&root().join("models"))
}

fn only_solution(args: &str) -> Value {
    let run = call("solve", args).args(["--all"]).run().exits(0);
    assert_eq!((run.json().len(), &run.last_json()["status"]), (2, &json!("complete")), "{args}");
    run.json()[0]["values"].clone()
}

fn digits(grid: &Value) -> String {
    grid.to_string().replace(['[', ']', ','], "")
}

#[test]
fn the_sudokus_have_their_one_solution() {
    assert_eq!(
        digits(&only_solution("sudoku.ron data/inkala.ron")["sudoku"]),
        "812753649943682175675491283154237896369845721287169534521974368438526917796318452"
    );
    assert_eq!(
        digits(&only_solution("killer_sudoku.ron data/killer.json")["grid"]),
        "495218367267354819813697245756842931349165782182739654528473196674981523931526478"
    );
}

#[test]
fn the_puzzles_have_their_one_solution() {
    let sum = only_solution("send_more_money.ron");
    assert_eq!(sum, json!({"send": 9567, "more": 1085, "money": 10652}));

    // The Japanese keeps the zebra, and the Norwegian drinks water.
    let street = only_solution("zebra.ron");
    assert_eq!(street["nation"], json!([3, 4, 2, 1, 5]));
    assert_eq!((&street["pet"][4], &street["drink"][4]), (&json!(5), &json!(1)));

    let picture = digits(&only_solution("nonogram.ron data/sailing_boat.json")["picture"]);
    let boat = [
        ".......#.......",
        ".......##......",
        "......####.....",
        ".....##.###....",
        "....###.####...",
        "...####.#####..",
        "..#####.######.",
        ".######.#######",
        ".......#.......",
        "###############",
        ".#############.",
        "..##.##.##.##..",
        "...#########...",
    ];
    assert_eq!(picture.replace("true", "#").replace("false", "."), boat.concat());
}

#[test]
fn counts_are_the_known_ones() {
    for (args, count) in [
        ("queens.ron -D n=10", 724),
        ("magic_square.ron -D n=3", 1),
        ("magic_square.ron -D n=4", 880),
        ("map_colouring.ron data/south_america.ron", 9216),
        (r#"map_colouring.ron data/south_america.ron -D Colour=["a","b","c"]"#, 0),
    ] {
        let result = call("solve", args).args(["--count"]).run().last_json();
        assert_eq!(result["solutions"], count, "{args}");
    }
}

#[test]
fn optima_are_the_known_ones() {
    for (args, optimum) in [
        ("golomb.ron", 34),
        ("knapsack.ron data/rucksack.ron", 356),
        ("salesperson.ron data/towns_8.ron -D distance=@data/towns_8.csv", 307),
        ("vehicle_routing.ron data/deliveries_7.json", 304),
        ("job_shop.ron data/shop_4x4.json", 33),
        ("project_schedule.ron data/house.ron", 30),
        ("project_schedule.ron data/project_60.json", 112),
        ("nurse_roster.ron data/ward_week.json", 2),
        ("exam_timetable.ron data/exams_8.json", 31),
        // The items fill four bins exactly, which first fit misses.
        ("bin_packing.ron data/parcels_12.json", 4),
    ] {
        let result = call("solve", args).run().exits(0).last_json();
        let found = (&result["status"], &result["objective"]);
        assert_eq!(found, (&json!("optimal"), &json!(optimum)), "{args}");
    }
}

#[test]
fn data_of_realistic_size_gives_solutions_that_pass_the_check() {
    let scratch = Scratch::new();
    for args in [
        "knapsack.ron data/cargo_50.json",
        "salesperson.ron data/towns_30.json",
        "vehicle_routing.ron data/deliveries_40.json",
        "job_shop.ron data/shop_12x12.json",
        "nurse_roster.ron data/ward_month.json",
        "exam_timetable.ron data/exams_50.json",
        "bin_packing.ron data/parcels_80.json",
    ] {
        let first = call("solve", args).args(["-n", "1", "--threads", "1"]).run().exits(0);
        call("check", args).args(["--solution", &scratch.file("s", first.out)]).run().exits(0);
    }
}

#[test]
fn every_example_is_listed_and_loads_cleanly_from_its_own_folder() {
    let listing = cpkit(["examples"]).run().exits(0).out;
    let names = listing.lines().map_while(|line| line.split_whitespace().next());
    assert!(names.clone().count() >= 17);
    assert_eq!(names.clone().count(), cpkit(["examples", "--json"]).run().json().len());
    for name in names {
        let text = cpkit(["examples", name]).run().exits(0).out;
        assert_eq!(text, fs::read_to_string(root().join(format!("models/{name}.ron"))).unwrap());
        let scratch = Scratch::new();
        cpkit(["examples", name, "--dir", "."]).within(scratch.path()).run().says("try: cpkit");
        for command in text.lines().filter_map(|line| line.split_once("  cpkit solve ")) {
            let files = command.1.split(" --").next().unwrap().split_whitespace();
            let checked = cpkit(["check"]).args(files).within(scratch.path()).run().exits(0);
            assert_eq!(checked.err, "", "{name} has warnings");
        }
    }
}

#[test]
fn examples_overwrite_nothing() {
    let scratch = Scratch::new();
    let write = || cpkit(["examples", "sudoku", "--dir", "."]).within(scratch.path()).run();
    write().exits(0).says("inkala.ron");
    write().exits(0).says("already");
    let edited = scratch.file("sudoku.ron", "mine");
    write().refuses("sudoku.ron exists");
    assert_eq!(fs::read_to_string(edited).unwrap(), "mine");
    cpkit(["examples", "../Cargo"]).run().refuses("queens");
}
