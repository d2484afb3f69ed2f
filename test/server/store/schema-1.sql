-- A database as schema version 1 wrote it. Every later version must open it whole, so this file never changes.
-- token: eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJndWVzdCIsImF1ZCI6ImxpeHJhY2UvZ3Vlc3QifQ.hGFu7Fe0LLVVRJj9wwKlmrBrSt9BbSqaTmIMyor0VO0
create table schema_version (version integer not null);
create table settings (name text primary key, value text not null);
create table maps (
    hash text primary key, kind text not null, upload_bytes bigint, wanted_at bigint not null,
    ref text not null, file blob not null);
create index maps_uploaded on maps (upload_bytes);
create table tiles (hash text primary key, file blob not null);
create table map_tiles (
    map_hash text not null references maps on delete cascade, position integer not null,
    path text not null, tile_hash text not null references tiles,
    primary key (map_hash, position)) without rowid;
create index map_tiles_by_tile on map_tiles (tile_hash);
create table leases (
    match_id text primary key, room_id text not null,
    epoch integer not null, tick integer not null, expires_at bigint not null) without rowid;
create index leases_by_room on leases (room_id);
create table journal_headers (
    match_id text primary key, map_hash text not null references maps, header text not null);
create table journal_inputs (
    match_id text not null, position integer not null, input text not null,
    primary key (match_id, position)) without rowid;
create table matches (
    number integer primary key autoincrement, id text not null unique, epoch integer not null, map_hash text not null references maps,
    visibility text not null, finished_at bigint not null, summary text not null);
create index matches_by_visibility on matches (visibility, number);
create index matches_by_map on matches (map_hash);
create table recordings (
    match_number bigint primary key references matches on delete cascade, recording text not null);
create table records (
    map_hash text not null, player text not null, ticks integer not null,
    match_number bigint not null unique references matches,
    primary key (player, map_hash)) without rowid;
create index records_by_time on records (map_hash, ticks, match_number);
create table map_versions (
    id_digest text not null, map_hash text not null references maps on delete cascade,
    primary key (id_digest, map_hash)) without rowid;
insert into schema_version values (1);
insert into settings values ('secret', 'the secret of this fixture');
insert into maps values ('c0ffee', 'lix', null, 1767225600000, '{"id":"local/hill","title":"Hill","author":"Anna","kind":"lix","hash":"c0ffee"}', x'0102');
insert into tiles values ('084fed08b978af4d7d196a7446a86b58009e636b611db16211b65a9aadff29c5', x'03');
insert into map_tiles values ('c0ffee', 0, '"rock.png"', '084fed08b978af4d7d196a7446a86b58009e636b611db16211b65a9aadff29c5');
insert into leases values ('running', 'room', 2, 15, 0);
insert into journal_headers values ('running', 'c0ffee', '{"matchId":"running","roomId":"room","map":{"id":"local/hill","title":"Hill","author":"Anna","kind":"lix","hash":"c0ffee"},"lineup":{"players":[{"number":0,"name":"Red","color":"red","handicap":{"lix":[1,1],"skills":[1,1],"delay":0,"score":[1,1]}}],"permutation":[0]},"entrants":[{"guest":"guest","bot":false}],"solo":true,"private":false,"loadTest":false,"room":{"rules":{"private":false,"solo":true,"grace":3,"loadTest":false},"seed":1,"group":{"code":"ABCDEF","round":1,"members":[{"id":"session","guest":"guest","name":"Red","color":"red","handicap":{"lix":[1,1],"skills":[1,1],"delay":0,"score":[1,1]},"spectator":false,"waitsForSeat":false,"ready":true,"wins":0}],"chat":[],"barred":[]}}}');
insert into journal_inputs values ('running', 0, '{"tick":7,"player":0,"action":{"type":"nuke"},"seq":7}');
insert into matches values (1, 'done', 1, 'c0ffee', 'listed', 1767225600000, '{"map":{"id":"local/hill","title":"Hill","author":"Anna","kind":"lix","hash":"c0ffee"},"solo":true,"finalTick":900,"solvedTick":80,"players":[{"name":"Red","color":"red","bot":false}],"standings":[{"color":"red","points":1,"score":1,"rank":1}]}');
insert into recordings values (1, '{"lineup":{"players":[{"number":0,"name":"Red","color":"red","handicap":{"lix":[1,1],"skills":[1,1],"delay":0,"score":[1,1]}}],"permutation":[0]},"inputs":[{"tick":70,"player":0,"action":{"type":"nuke"}}]}');
insert into records values ('c0ffee', 'guest', 80, 1);
insert into map_versions values ('90a87a218ff223147c5e3035521752b71634eedced0673881d711220588bd1ff', 'c0ffee');
