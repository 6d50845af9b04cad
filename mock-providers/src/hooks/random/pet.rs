//! `random_pet`: adverbs, then an adjective, then an animal. The words are our own.

use planpad_language::provider::World;
use planpad_language::value::Value;

use super::{amount, check_bytes, without_empty};
use crate::hooks::Outcome;
use crate::object::Object;

/// Draws the name for a planned `random_pet`.
pub fn create(world: &mut World, planned: &Value) -> Outcome {
    // Below one, the real provider gives two words.
    let length = if planned.integer("length") < Some(1) { 2 } else { amount(planned, "length")? };
    let lists = [ANIMALS, ADJECTIVES, ADVERBS].map(|words| words.split(' ').collect::<Vec<_>>());
    let words = (0..length).rev().map(|from_end| {
        let list = &lists[from_end.min(2)];
        list[(world.random() % list.len() as u64) as usize]
    });
    let (prefix, separator) = (planned.text("prefix"), planned.text("separator"));
    check_bytes(separator.len().saturating_mul(length - 1))?;
    let name = words.collect::<Vec<_>>().join(separator).to_lowercase();
    let id = if prefix.is_empty() { name } else { format!("{prefix}{separator}{name}") };
    Ok(without_empty(&planned.with_texts([("id", id)]), "prefix"))
}

const ADVERBS: &str = "almost always barely boldly briskly calmly clearly deeply easily fairly firmly freely gently \
    gladly hardly hugely keenly kindly lately lightly loudly mildly mostly neatly nearly nicely oddly openly plainly \
    proudly quickly quietly rarely rather really safely simply slowly softly sweetly truly vastly warmly wildly wisely";

const ADJECTIVES: &str = "able agile amber ample awake bold brave breezy bright brisk calm candid cheery civil clever \
    cosy crisp curious dapper daring deft dreamy eager early easy fair fancy fleet fluent fond frank fresh frosty \
    gentle giddy glad golden grand handy happy hardy hearty honest humble jolly keen kind lively loyal lucid lucky \
    mellow merry mighty mild modest neat nimble noble patient perky plucky polite prompt proud quick quiet rapid ready \
    regal robust rosy rustic sage sandy serene sharp shiny sleek smart snowy snug solid spry steady sturdy sunny swift \
    tender tidy trusty upbeat vivid warm wily wise witty young zesty";

const ANIMALS: &str = "alpaca badger beagle beaver beetle bison bobcat camel caribou cicada condor corgi coyote crane \
    cricket dingo dolphin donkey dove eagle egret elk falcon ferret finch fox gazelle gecko gibbon goose gopher grouse \
    gull hare hawk heron hippo husky ibex ibis iguana impala jackal jaguar kestrel kiwi koala lark lemur lion llama \
    lobster lynx macaw magpie mantis marmot marten mink mole moose moth narwhal newt ocelot octopus orca oriole osprey \
    otter owl panda parrot pelican penguin pika plover pony puffin puma quail quokka rabbit raven robin salmon seal \
    shrew skink sloth sparrow squid stoat stork swan tapir tern tiger toad toucan trout turtle vole walrus weasel whale \
    wolf wombat wren yak zebra";
