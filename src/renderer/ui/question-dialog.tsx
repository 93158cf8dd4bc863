import { AlertDialog } from 'radix-ui';
import { leaveOverlay } from './focus.ts';
import { useOverlays } from './overlays.ts';

/** Cancel has the focus, so an Enter that was meant for a terminal agrees to nothing. */
export function QuestionDialog() {
  const question = useOverlays((overlays) => overlays.questions[0]);
  if (!question) return null;
  const { title, body, choices, answer } = question;

  return (
    <AlertDialog.Root key={question.serial} open onOpenChange={() => answer(null)}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className="scrim" />
        <AlertDialog.Content className="dialog question" onCloseAutoFocus={leaveOverlay}>
          <AlertDialog.Title className="dialog-title">{title}</AlertDialog.Title>
          <AlertDialog.Description>{body}</AlertDialog.Description>
          <footer>
            <AlertDialog.Cancel className="button">Cancel</AlertDialog.Cancel>
            {choices.map(({ id, label, danger }, index) => (
              <button
                key={id}
                type="button"
                className="button"
                data-kind={danger ? 'danger' : index === choices.length - 1 ? 'primary' : undefined}
                onClick={() => answer(id)}
              >
                {label}
              </button>
            ))}
          </footer>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
