import { randomInt } from "node:crypto";

const QUALITIES = `Agile Amber Bold Bouncy Brave Breezy Bright Brisk Calm Cheery Clever Cosmic Cozy Crafty Curious Dandy
  Dapper Daring Dashing Dreamy Eager Fancy Fearless Fleet Fluffy Frosty Gentle Gleeful Golden Grand Handy Happy Hardy
  Hearty Jaunty Jolly Keen Kind Lively Lofty Loyal Lucky Mellow Merry Mighty Misty Nifty Nimble Noble Peppy Plucky
  Polite Quick Quiet Rapid Rosy Silver Snappy Spry Steady Sunny Swift Witty Zesty`.split(/\s+/);

const ANIMALS = `Alpaca Badger Beetle Bison Camel Cheetah Condor Coyote Crane Cricket Dingo Dolphin Eagle Egret Falcon
  Ferret Finch Firefly Fox Gazelle Gecko Gibbon Gopher Hare Hedgehog Heron Ibex Iguana Jaguar Kestrel Koala Lark Lemur
  Llama Lynx Magpie Marmot Marten Meerkat Mole Moose Narwhal Newt Ocelot Otter Owl Panda Parrot Pelican Penguin Puffin
  Quail Quokka Raven Robin Seal Sparrow Tapir Toucan Turtle Walrus Wombat Wren Zebra`.split(/\s+/);

const pick = (words: readonly string[]): string => words[randomInt(words.length)];

/** Names for a newcomer, the nicest first. The later ones carry a number, for a server where the plain ones are taken. */
export function friendlyNames(): string[] {
  const numbers = ["", "", "", ` ${randomInt(2, 100)}`, ` ${randomInt(2, 100)}`, ` ${randomInt(100, 100_000)}`];
  return numbers.map((number) => `${pick(QUALITIES)} ${pick(ANIMALS)}${number}`);
}
