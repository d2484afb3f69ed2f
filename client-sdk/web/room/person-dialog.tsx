import { useStore } from "@nanostores/preact";
import { Eye, Flag, User, UserX, Volume2, VolumeX } from "lucide-preact";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { CHAT_LENGTH_MAX, type Match } from "../../sdk/index.js";
import { mutedTags } from "../preferences.js";
import { hashOf } from "../route.js";
import { Dialog } from "../ui/dialog.js";
import { ask } from "../ui/questions.js";
import { toast } from "../ui/toasts.js";
import { isPlaying } from "./current-room.js";
import { membersOf } from "./members.js";

export interface Person {
  readonly name: string;
  readonly tag: string;
  readonly playerId?: string;
  /** Absent for the writer of a chat line, who may have left since. */
  readonly sessionId?: string;
}

interface PersonDialogProps {
  readonly match: Match;
  readonly person: Person;
  onClose(): void;
}

/** All that one can do about someone else in the room. */
export function PersonDialog({ match, person, onClose }: PersonDialogProps): JSX.Element {
  const { name, tag, playerId, sessionId } = person;
  const [isReporting, setReporting] = useState(false);
  const muted = useStore(mutedTags);
  const isMuted = muted.includes(tag);
  const present = membersOf(match).find(({ id, player }) => (sessionId ? id === sessionId : player.tag === tag));
  const governed = match.me?.host ? present : undefined;
  const choice = (label: string, icon: JSX.Element, act: () => unknown): JSX.Element => {
    const choose = (): void => {
      onClose();
      act();
    };
    return (
      <button type="button" class="button" onClick={choose}>
        {icon} {label}
      </button>
    );
  };
  const toggleMute = (): void => mutedTags.set(isMuted ? muted.filter((other) => other !== tag) : [...muted, tag]);
  const remove = async (id: string): Promise<void> => {
    const loses = match.state.rated && isPlaying(match) && !present?.player.spectator;
    const text = `They cannot come back until you let them.${loses ? " Removing a rival loses you the match." : ""}`;
    if (await ask({ title: `Remove ${name}?`, text, yes: "Remove" })) match.kick(id);
  };
  if (isReporting && present) return <ReportDialog {...{ match, name, onClose }} sessionId={present.id} />;
  return (
    <Dialog title={`${name} #${tag}`} onClose={onClose}>
      <div class="choices">
        {playerId && (
          <a class="button" href={hashOf("player", playerId)}>
            <User /> Rating and matches
          </a>
        )}
        {choice(isMuted ? "Unmute" : "Mute for me", isMuted ? <Volume2 /> : <VolumeX />, toggleMute)}
        {present && (
          <button type="button" class="button" onClick={() => setReporting(true)}>
            <Flag /> Report
          </button>
        )}
        {governed &&
          match.phase === "lobby" &&
          !governed.player.spectator &&
          choice("Move to the spectators", <Eye />, () => match.moveToSpectators(governed.id))}
        {governed && choice("Remove from the room", <UserX />, () => remove(governed.id))}
      </div>
    </Dialog>
  );
}

interface ReportProps {
  readonly match: Match;
  readonly name: string;
  readonly sessionId: string;
  onClose(): void;
}

function ReportDialog({ match, name, sessionId, onClose }: ReportProps): JSX.Element {
  const [reason, setReason] = useState("");
  const send = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (!(await match.request("report", { player: sessionId, reason })).accepted) return;
    toast("Your report has gone to the server's operator.", "done");
    onClose();
  };
  return (
    <Dialog title={`Report ${name}`} onClose={onClose}>
      <form class="stack" onSubmit={send}>
        <p>The server's operator gets your words, with the room's recent chat.</p>
        <input
          type="text"
          data-first
          aria-label="What happened?"
          placeholder="What happened?"
          maxLength={CHAT_LENGTH_MAX}
          value={reason}
          onInput={({ currentTarget }) => setReason(currentTarget.value)}
        />
        <button type="submit" class="button danger">
          Send the report
        </button>
      </form>
    </Dialog>
  );
}
