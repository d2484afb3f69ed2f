/** A thin client's picture of a party race. It follows docs/party-races.md, and uses none of the project's code. */
export class ThinParty {
  tick = -1;
  parties = new Map();
  npcs = [];
  vehicles = [];

  /** `map` is the parsed `map.json`. */
  constructor(readonly map) {}

  apply(view) {
    if (view.whole) this.parties.clear();
    this.tick = view.tick;
    for (const party of view.parties) this.parties.set(party.color, party);
    this.npcs = view.npcs ?? this.npcs;
    this.vehicles = view.vehicles ?? this.vehicles;
  }

  /** What the player of a color sees: the terrain, and everything on it as sorted lines such as `ship 3,4`. */
  draw(color) {
    const party = this.parties.get(color);
    const { width, height, terrain } = party.combat ? this.joinMaps(party.combat) : this.place(party.at.place);
    const tokens =
      party.combat || this.place(party.at.place).kind === "dungeon" ? this.members(party) : this.tokens(party);
    const things = [...tokens, ...(party.combat ? [] : this.landmarks())]
      .filter(([, at]) => at && (at.place ?? party.at.place) === party.at.place)
      .map(([name, { x, y }]) => `${name} ${x},${y}`);
    return { width, height, terrain, things: things.sort() };
  }

  private place(name) {
    return this.map.places.find((place) => place.name === name);
  }

  private joinMaps({ side, partyMap, npcMap }) {
    const { width, height, terrain } = this.place(partyMap);
    const joined = terrain.map((ours, tile) => {
      const [x, y] = [tile % width, Math.floor(tile / width)];
      const count = { north: y, east: width - 1 - x, south: height - 1 - y, west: x }[side];
      return 2 * count < (side === "north" || side === "south" ? height : width)
        ? ours
        : this.place(npcMap).terrain[tile];
    });
    return { width, height, terrain: joined };
  }

  private members({ members, characters }) {
    return [
      ...members.map(({ at, hp }, index) => [`${this.map.members[index].name} (${hp})`, at]),
      ...characters.map(({ npc, character, hp, x, y }) => [
        `${this.map.npcs[npc].characters[character].name} (${hp})`,
        { x, y },
      ]),
    ];
  }

  private tokens(own) {
    const parties = [...this.parties.values()].filter((party) => party === own || party.status === "racing");
    const aboard = (vehicle) =>
      vehicle === null ? "" : ` in ${this.map.vehicles[vehicle].name} ${this.vehicles[vehicle].facing}`;
    return [
      ...parties.map(({ color, vehicle, at }) => [color + aboard(vehicle), at]),
      ...this.map.npcs.filter((_, index) => this.npcs[index] !== "beaten").map(({ name, at }) => [name, at]),
      ...this.vehicles.map(({ at }, index) => [this.map.vehicles[index].name, at]),
    ];
  }

  private landmarks() {
    return [
      ...this.map.portals.map(({ from }) => ["portal", from]),
      ...this.map.places.map(({ name, parent }) => [name, parent]),
    ];
  }
}
