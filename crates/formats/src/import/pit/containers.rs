//! From the names in PIT's lists to tests. PIT also lists containers, such as a class whose `@BeforeAll` failed.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::names;
use crate::import::mutation_runs::some_of;

/// What PIT lists for one mutant, as numbers from [`Listed::number`].
#[derive(Default)]
pub(super) struct Lists {
    /// A container stands here once for each run in which it failed.
    pub(super) killers: Vec<u32>,
    pub(super) passed: Vec<u32>,
    pub(super) covering: Vec<u32>,
}

impl Lists {
    pub(super) fn all(&self) -> impl Iterator<Item = u32> {
        self.killers.iter().chain(&self.passed).chain(&self.covering).copied()
    }
}

/// What the containers in a mutant's lists leave open about the tests inside them.
#[derive(Default)]
pub(super) struct Inside {
    /// They may reach the mutant.
    pub(super) unsure: Vec<u32>,
    /// Those of them that do not kill it.
    pub(super) passed: Vec<u32>,
}

/// Every name in the reports.
#[derive(Default)]
pub(super) struct Listed {
    numbers: HashMap<String, u32>,
    names: Vec<String>,
    containers: HashSet<u32>,
    /// The tests inside each container. One of which PIT names no test is not here, and counts as a test.
    members: HashMap<u32, Vec<u32>>,
}

impl Listed {
    pub(super) fn number(&mut self, written: &str) -> u32 {
        if let Some(&number) = self.numbers.get(written) {
            return number;
        }
        let container = names::container(written);
        let name = container.unwrap_or(written);
        let number = *self.numbers.entry(name.to_owned()).or_insert_with(|| {
            self.names.push(name.to_owned());
            self.names.len() as u32 - 1
        });
        self.numbers.insert(written.to_owned(), number);
        self.containers.extend(container.map(|_| number));
        number
    }

    pub(super) fn name(&self, number: u32) -> &str {
        &self.names[number as usize]
    }

    pub(super) fn is_container(&self, number: u32) -> bool {
        self.containers.contains(&number)
    }

    /// Finds the tests inside the containers once all lists are read, and gives warnings.
    pub(super) fn settle<'a>(&mut self, lists: impl Iterator<Item = &'a Lists>) -> Vec<String> {
        let mut ran_alone = vec![false; self.names.len()];
        lists
            .flat_map(|lists| lists.passed.iter().chain(&lists.covering))
            .for_each(|&at| ran_alone[at as usize] = true);
        let sorted: BTreeMap<&str, u32> = self.names.iter().map(String::as_str).zip(0..).collect();
        for (name, number) in self.names.iter().zip(0..) {
            // Other engines have kinds of their own. There a container is what has tests inside and only ever fails.
            if self.containers.contains(&number) || names::is_platform_id(name) && !ran_alone[number as usize] {
                let prefix = names::prefix(name);
                let inside = sorted.range(prefix.as_str()..).take_while(|(other, _)| other.starts_with(&prefix));
                let inside: Vec<u32> = inside.map(|(_, &other)| other).collect();
                if !inside.is_empty() {
                    self.containers.insert(number);
                    self.members.insert(number, inside);
                }
            }
        }
        let opened: HashSet<u32> = self.members.keys().copied().collect();
        self.members.values_mut().for_each(|inside| inside.retain(|member| !opened.contains(member)));

        let warning = |is_opened: bool, what: &str| {
            let found =
                (0..self.names.len() as u32).filter(|at| self.is_container(*at) && opened.contains(at) == is_opened);
            let found: Vec<String> = found.map(|number| names::short(self.name(number))).collect();
            (!found.is_empty()).then(|| format!("{what}: {}", some_of(&found)))
        };
        let shared = "these are classes or other containers, not tests; where one failed, as in @BeforeAll, the kill goes \
                      to the tests in it that are known to fail with it";
        let whole = "PIT names no test inside these classes or containers, so each is one test, as JUnit 4's are with \
                     @BeforeClass, @AfterClass or @ClassRule";
        warning(true, shared).into_iter().chain(warning(false, whole)).collect()
    }

    pub(super) fn is_test(&self, number: u32) -> bool {
        !self.members.contains_key(&number)
    }

    /// Takes the containers out of the lists, and puts in what they say about their tests.
    pub(super) fn open(&self, lists: &mut Lists, ran_no_test: bool) -> Inside {
        let mut inside = Inside::default();
        let mut containers: Vec<u32> = lists.all().filter(|&number| !self.is_test(number)).collect();
        if containers.is_empty() {
            return inside;
        }
        containers.sort_unstable();
        containers.dedup();
        let [killers, passed, covering] =
            [&lists.killers, &lists.passed, &lists.covering].map(|list| list.iter().copied().collect::<HashSet<_>>());
        let mut doubted = HashSet::<u32>::new();
        for container in containers {
            let members = &self.members[&container];
            inside.unsure.extend(members);
            let failures = lists.killers.iter().filter(|&&killer| killer == container).count();
            let started: Vec<u32> = members.iter().copied().filter(|member| covering.contains(member)).collect();
            let prefix = names::prefix(self.name(container));
            let ran_inside = killers.iter().chain(&passed).any(|&other| self.name(other).starts_with(&prefix));
            if failures == 0 {
                inside.passed.extend(members.iter().filter(|_| passed.contains(&container)));
            } else if !ran_inside && !covering.contains(&container) && (ran_no_test || !started.is_empty()) {
                // It failed before any test started, so it fails for each. PIT counts a set-up's code as covered by
                // the first test only.
                lists.killers.extend(members);
            } else if covering.contains(&container) || started.is_empty() {
                // The container ran as a whole. Unless one of its tests is named as failing, any may have.
                doubted.extend(members.iter().filter(|_| !members.iter().any(|member| killers.contains(member))));
            } else if failures >= started.len() {
                // PIT runs each test alone in its containers. A test that passes and then fails in @AfterAll kills.
                lists.killers.extend(started);
            } else {
                let blocked = started.iter().filter(|test| !passed.contains(test) && !killers.contains(test));
                let blocked: Vec<u32> = blocked.copied().collect();
                doubted.extend(started.iter().filter(|_| failures != blocked.len()));
                lists.killers.extend(blocked.iter().filter(|_| failures >= blocked.len()));
            }
        }
        for list in [&mut lists.passed, &mut inside.passed] {
            list.retain(|test| !doubted.contains(test));
        }
        for list in [&mut lists.killers, &mut lists.passed, &mut lists.covering] {
            list.retain(|&number| self.is_test(number));
        }
        inside
    }
}
