//! The two rules by which a claim is judged, applied alike to printed and to replicated results.

use suitelab_experiment::Paper;
use suitelab_stats::{Direction, Size, Tails};

use crate::comparison::in_effect_order;
use crate::corrected::Corrected;
use crate::scores::ROUNDING;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    /// The paper's own: its tails, and no correction.
    Paper,
    /// Two-tailed, with Holm's correction over the family.
    Strict,
}

impl Rule {
    pub(crate) const BOTH: [Self; 2] = [Self::Paper, Self::Strict];

    pub(crate) fn name(self, paper: &Paper) -> String {
        match self {
            Self::Paper => format!("{}'s rule", paper.called),
            Self::Strict => "the strict rule".into(),
        }
    }
}

/// Whose results a finding is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Whose {
    Printed,
    Ours,
}

/// What the words of a finding mean.
pub(crate) const DIRECTIONS: &str = "A claim is “supported” if the test rejects and the effect is as claimed, and \
    “reversed” if it rejects and the effect is the opposite. Otherwise there is “no difference detected”.";
pub(crate) const SIZES: &str = "Size is a separate finding: the printed effect lies above, inside or below our 95% \
    interval, which is not corrected.";

impl Corrected<'_> {
    /// The rules that judge it. Without a printed result there is no paper's rule.
    pub(crate) fn rules(&self) -> &'static [Rule] {
        if self.hypothesis.printed.is_some() { &Rule::BOTH } else { &[Rule::Strict] }
    }

    /// The percentage points by which the technique does better.
    pub(crate) fn effect(&self, whose: Whose) -> Option<f64> {
        if whose == Whose::Ours {
            return self.comparison.effect();
        }
        let printed = self.hypothesis.printed.as_ref()?;
        let [first, second] = in_effect_order(self.hypothesis.metric, [printed.baseline, printed.technique]);
        Some(first - second)
    }

    /// Whether the effect points the claimed way, detected or not.
    pub(crate) fn is_as_claimed(&self, whose: Whose) -> bool {
        self.effect(whose).is_some_and(|effect| effect > ROUNDING)
    }

    /// The p that a rule sets against the level.
    pub(crate) fn p(&self, whose: Whose, rule: Rule) -> Option<f64> {
        let (two_tailed, holm) = match whose {
            Whose::Printed => (self.printed_p(), self.printed_holm),
            Whose::Ours => (self.comparison.p(), self.holm),
        };
        match rule {
            Rule::Paper => two_tailed.map(|p| self.paper.tails.p(p)),
            Rule::Strict => holm,
        }
    }

    pub(crate) fn direction(&self, whose: Whose, rule: Rule) -> Direction {
        Direction::new(self.effect(whose), self.p(whose, rule), self.comparison.alpha)
    }

    /// The direction that its rules find and, where there are two, which of them find it. The strict rule rejects only
    /// where the paper's does.
    pub(crate) fn directions(&self, whose: Whose) -> (String, Option<String>) {
        if self.hypothesis.printed.is_none() {
            return (self.comparison.finding(self.holm), None);
        }
        let [lenient, strict] = Rule::BOTH.map(|rule| self.direction(whose, rule));
        let rules = match (lenient, strict) {
            (Direction::NotDetected | Direction::NotTestable, _) => None,
            (_, Direction::NotTestable) => Some(format!("under {}", Rule::Paper.name(self.paper))),
            (_, Direction::NotDetected) => Some(format!("under {} only", Rule::Paper.name(self.paper))),
            (_, Direction::Supported | Direction::Reversed) => Some("under both rules".into()),
        };
        (lenient.name().into(), rules)
    }

    /// Where the printed effect lies beside our interval.
    pub(crate) fn size(&self) -> Option<Size> {
        Some(Size::new(self.effect(Whose::Printed)?, self.comparison.interval?))
    }

    /// Whether even a perfect technique would fall short of the printed effect here.
    pub(crate) fn printed_exceeds_loss(&self) -> Option<bool> {
        Some(self.effect(Whose::Printed)? > self.comparison.baseline_loss()?)
    }

    /// What to call the greatest effect that is possible.
    pub(crate) fn loss_name(&self) -> &'static str {
        match self.hypothesis.metric.higher_is_better() {
            true => "our baseline's distance from 100%",
            false => "our baseline's whole loss",
        }
    }

    /// The level and the tails at which a rule's power is stated. For the strict rule, that is Holm's first step.
    fn level(&self, rule: Rule) -> (f64, Tails) {
        match rule {
            Rule::Paper => (self.comparison.alpha, self.paper.tails),
            Rule::Strict => (self.comparison.alpha / self.family_size as f64, Tails::Two),
        }
    }

    /// The least effect that a rule would detect with 80% power.
    pub(crate) fn least_effect(&self, rule: Rule) -> Option<f64> {
        let (level, tails) = self.level(rule);
        self.comparison.power?.least_effect(level, tails)
    }

    /// Whether so many subjects tie that no effect could reach the rule's level. A later step of Holm's may still.
    pub(crate) fn is_blind(&self, rule: Rule) -> bool {
        let (level, tails) = self.level(rule);
        let is_detected = self.direction(Whose::Ours, rule).is_detected();
        !is_detected && self.comparison.power.is_some_and(|power| power.is_blind(level, tails))
    }

    /// Such as "SBGA < HGS".
    pub(crate) fn relation(&self) -> String {
        let [baseline, technique] = &self.comparison.sides;
        format!("{technique} {} {baseline}", if self.hypothesis.metric.higher_is_better() { '>' } else { '<' })
    }

    /// Such as "FDL: SBGA < HGS".
    pub(crate) fn claim(&self) -> String {
        format!("{}: {}", self.hypothesis.metric.title(), self.relation())
    }
}
