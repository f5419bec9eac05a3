//! Random inputs. Size, shape and range of values vary independently of each other.

use crate::build::build;
use crate::collection::Collection;
use crate::decider::Decider;
use crate::dice::{Dice, mix};
use crate::expr::Fault;
use crate::interval::Interval;
use crate::kind::Frame;
use crate::model::{Choice, Drift, Field, Spec};
use crate::recipe::{Recipe, Sizing, Split};
use crate::shapes::{Place, Style};
use crate::size::Room;
use crate::twist::{self, Twist};
use crate::value::{Input, Value};
use crate::{Span, SpecError, quotas};

/// Values that may be thrown away in retries, besides a multiple of the budget. More meets rarer conditions, and fails later.
const FUEL: u64 = 20_000;
/// The most values in a generated input of a spec that allows far more. More shows slower programs up, and costs every test time.
const USUAL_FULL_SIZE: u64 = 2_000_000;
/// A spec that allows no more than this is generated at its true largest.
const LARGEST_FULL_SIZE: u64 = 10_000_000;
/// How many recipes are tried before a spec is blamed. Each has other dice and another budget.
const RECIPES: u64 = 8;
/// Enough to tell which place fails most.
const MOST_FAILURES_NOTED: usize = 1000;

impl Spec {
    /// The budget at which generated inputs are as large as they get.
    pub fn full_size(&self) -> u64 {
        match self.values_supposing(i128::MAX - 1) {
            // The estimate takes the shortest arm of each choice.
            most @ ..=LARGEST_FULL_SIZE => most.saturating_mul(2),
            _ => USUAL_FULL_SIZE.max(self.fewest_values()),
        }
    }

    /// About the size of the smallest inputs.
    pub fn least_size(&self) -> u64 {
        self.fewest_values().max(1)
    }

    pub fn generate(&self, recipe: &Recipe) -> Result<Input, SpecError> {
        self.generate_named(recipe).map(|(input, _)| input)
    }

    /// Also names the shape of the largest field.
    pub fn generate_named(&self, recipe: &Recipe) -> Result<(Input, &'static str), SpecError> {
        self.generate_noting(recipe, &mut Vec::new())
    }

    /// Also notes where tries fail, up to a number that tells which place is the worst.
    pub(crate) fn generate_noting(
        &self,
        recipe: &Recipe,
        failures: &mut Vec<Span>,
    ) -> Result<(Input, &'static str), SpecError> {
        let mut recipe = recipe.clone();
        let mut first_fault: Option<Fault> = None;
        for round in 0..RECIPES {
            let mut generator = Generator::new(self, &recipe, failures);
            let mut fuel = recipe.budget.saturating_mul(3).saturating_add(FUEL);
            match build(self, &mut generator, recipe.budget, &mut fuel) {
                Ok(input) => return Ok((input, generator.shape_name())),
                Err(fault) => first_fault = first_fault.or(Some(fault)),
            }
            // Large inputs starve for being crowded, and small ones for having no room.
            let least = self.least_size();
            let budget = if recipe.budget > least.saturating_mul(200) {
                recipe.budget / 8
            } else {
                least.saturating_add(8 << round)
            };
            recipe = Recipe { seed: mix(recipe.seed, round), budget, sizing: Sizing::Random, shape: None, ..recipe };
        }
        let fault = first_fault.unwrap_or(Fault { span: 0..0, message: "" });
        Err(SpecError::new(
            &fault.span,
            format!("no input could be made: {}. Check the bounds that lead to it", fault.message),
        ))
    }

    /// Fails, naming the line, if the spec seems to have no input at all.
    pub fn check_satisfiable(&self) -> Result<(), SpecError> {
        let made = self.generate(&Recipe::random(0, 0, self.least_size().saturating_add(8)));
        made.map(drop).or_else(|error| self.enumerate().next().map(drop).ok_or(error))
    }
}

struct Generator<'a> {
    spec: &'a Spec,
    recipe: &'a Recipe,
    dice: Dice,
    /// For each part, a word that stays the same throughout the input, so repetitions behave alike.
    habits: Vec<u64>,
    /// For each part, how many values it has made.
    made: Vec<usize>,
    /// Whether this is meant to be as large as the spec allows.
    unbounded: bool,
    /// The size that was chosen last, of those that are not halved.
    last_size: i128,
    failures: &'a mut Vec<Span>,
}

impl<'a> Generator<'a> {
    fn new(spec: &'a Spec, recipe: &'a Recipe, failures: &'a mut Vec<Span>) -> Self {
        let habits = (0..spec.parts.len()).map(|part| mix(recipe.seed, part as u64)).collect();
        let unbounded = recipe.sizing != Sizing::Random && recipe.budget >= spec.full_size();
        Self {
            spec,
            recipe,
            dice: Dice::new(recipe.seed),
            habits,
            made: vec![0; spec.parts.len()],
            unbounded,
            last_size: i128::MAX,
            failures,
        }
    }

    fn shape(&self, part: usize, field: &Field, failures: usize) -> usize {
        let shapes = field.kind.shapes();
        let habit = self.habits[part];
        let narrow = || shapes.iter().position(|name| *name == "narrow");
        let asked = if self.recipe.narrow { narrow().or(self.recipe.shape) } else { self.recipe.shape };
        // A table gets a few more tries, since its shape is more of the input.
        let failures_allowed = if field.sizes.is_empty() { 0 } else { 3 };
        match asked {
            // Shape 0 is plain randomness, which is likeliest to get past whatever failed.
            _ if failures > failures_allowed => 0,
            Some(shape) if matches!(self.recipe.twist, Some(Twist::Opposed(chosen)) if chosen != part) => {
                twist::opposite(shapes, shape)
            }
            Some(shape) => shape,
            // A quarter are plain, a quarter narrow, and the rest are spread over all the shapes and their variations.
            None if habit.is_multiple_of(4) => 0,
            None if habit % 4 == 1 => narrow().unwrap_or(0),
            None => (habit >> 8) as usize % (1 << 16),
        }
    }

    fn shape_name(&self) -> &'static str {
        let Some((part, field)) = self.spec.fields().max_by_key(|(part, _)| self.made[*part]) else { return "" };
        let shapes = field.kind.shapes();
        shapes[self.shape(part, field, 0) % shapes.len()]
    }

    fn sized(&mut self, part: usize, room: Room, place: Place) -> i128 {
        let size = self.choose_size(part, room, place);
        if self.recipe.sizing != Sizing::Half(part) {
            self.last_size = size;
        }
        size
    }

    fn choose_size(&mut self, part: usize, room: Room, place: Place) -> i128 {
        // A size that costs no values, such as the vertices of a graph, should still grow with the rest.
        let ceiling = if self.unbounded { i128::MAX } else { room.range.low.saturating_add(self.recipe.budget.into()) };
        let low = room.range.low;
        let high = room.range.high.min(ceiling);
        let fair = room.fair.min(high);
        match self.recipe.sizing {
            // What keeps failing is likelier to succeed small.
            _ if place.failures > 5 => self.dice.around(low, Interval::new(low, high)),
            Sizing::Least => low,
            Sizing::Stretch(chosen) if chosen == part => high,
            Sizing::Stretch(chosen) if chosen > part => low,
            Sizing::Pinch(chosen) | Sizing::One(chosen) if chosen == part => low,
            Sizing::Pinch(chosen) if chosen > part => high,
            Sizing::Half(chosen) if chosen == part => (fair.min(self.last_size) / 2).max(low),
            Sizing::Largest | Sizing::Stretch(_) | Sizing::Pinch(_) | Sizing::One(_) | Sizing::Half(_) => fair,
            // Five in eight keep to the fair share, so that one size seldom starves the others.
            Sizing::Random => match self.habits[part] >> 32 & 7 {
                0 => self.dice.around(low, Interval::new(low, high)),
                1 => self.dice.within(Interval::new(low, high)),
                2 => high,
                3 | 4 => self.dice.within(Interval::new(low + (fair - low) / 2, fair)),
                _ => self.dice.within(Interval::new(low, fair)),
            },
        }
    }

    /// Leaves room in the range for the repetitions that must go further the same way.
    fn paced(&self, part: usize, drift: Drift, range: Interval, place: Place) -> Interval {
        let to_come = place.count.saturating_sub(place.done + 1) as u128;
        if to_come <= 8 && place.failures == 0 && self.habits[part] >> 40 & 1 == 0 {
            return range;
        }
        let step = range.width() / (to_come + 1);
        match drift {
            Drift::Rising => Interval::new(range.low, range.low.saturating_add_unsigned(step)),
            Drift::Falling => Interval::new(range.high.saturating_sub_unsigned(step), range.high),
        }
    }
}

impl Decider for Generator<'_> {
    const RANDOM: bool = true;

    fn size(&mut self, part: usize, room: Room, place: Place) -> Option<i128> {
        Some(self.sized(part, room, place))
    }

    fn value(&mut self, part: usize, field: &Field, frame: &Frame, room: Option<Room>, place: Place) -> Option<Value> {
        if field.fills_sum && place.done + 1 == place.count {
            return field.kind.fit(frame, &Value::Int(frame.range.high));
        }
        if let Some(room) = room {
            return field.kind.fit(frame, &Value::Int(self.sized(part, room, place)));
        }
        let mut frame = *frame;
        if let Some(drift) = field.drift {
            frame.range = self.paced(part, drift, frame.range, place);
        }
        let shape = self.shape(part, field, place.failures);
        let twist = if place.failures == 0 { self.recipe.twist } else { None };
        let shuffles = twist != Some(Twist::Unshuffled);
        let mut style =
            Style { dice: &mut self.dice, shape, habit: self.habits[part], place, end: field.end, shuffles };
        let mut value = field.kind.generate(&frame, &mut style)?;
        if let Some(twist) = twist
            && field.sizes.len() == 1
        {
            value = twist.rearranged(&*field.kind, &frame, value);
        }
        if field.kind.shapes().len() > 1 {
            self.made[part] += 2 * value.count();
        }
        Some(value)
    }

    fn arm(&mut self, choice: &Choice, place: Place) -> usize {
        let habit = self.habits[choice.part];
        let arms = choice.arms.len();
        let favourite = (habit >> 8) as usize % arms;
        match habit % 8 {
            0 if place.failures == 0 && !self.dice.one_in(8) => favourite,
            // All of one kind first, then all of the next: many updates and then many queries.
            1 if place.failures == 0 && place.count > 1 => (favourite + place.done * arms / place.count) % arms,
            _ => self.dice.below(arms),
        }
    }

    fn pick(&mut self, part: usize, among: &Collection, place: Place) -> Option<Value> {
        let count = among.items.len();
        let at = match self.habits[part] % 4 {
            0 if place.failures == 0 => count - 1,
            // The recent ones are the likeliest to be still in play.
            1 if place.failures.is_multiple_of(2) => count - 1 - self.dice.below(count.min(4 + place.failures)),
            _ => self.dice.below(count),
        };
        among.items.get(at).cloned()
    }

    fn failed(&mut self, fault: &Fault) {
        if self.failures.len() < MOST_FAILURES_NOTED {
            self.failures.push(fault.span.clone());
        }
    }

    fn share(&mut self, part: usize, spare: u64, place: Place) -> u64 {
        let to_come = (place.count - place.done) as u64;
        match self.recipe.split {
            _ if to_come == 1 => spare,
            Split::Even => spare / to_come,
            // The same factor on every meter keeps a case's sizes in proportion.
            Split::Uneven => (spare / to_come).saturating_mul(mix(self.habits[part], place.done as u64) % 9) / 4,
            Split::FirstLarge if place.done == 0 => spare - spare / 4,
            Split::FirstLarge => spare / to_come,
            Split::LastLarge => spare / to_come / 8,
        }
    }

    fn adjust(&mut self, field: &Field, frame: &Frame, value: Value, slots: &[Value]) -> Option<Value> {
        quotas::meet(field, frame, value, slots, &mut self.dice)
    }
}
