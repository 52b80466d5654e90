import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";

import { Button, type ButtonProps, IconButton } from "./button";
import { ErrorNotice } from "./notice";

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, wide, onClose, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    return () => element?.close(); // Closing it gives the focus back.
  }, []);
  return createPortal(
    <dialog
      ref={dialog}
      className={wide ? "wide" : undefined}
      aria-labelledby={titleId}
      onCancel={(event) => {
        // A file input that is left empty cancels too, and so does a dialog on top of this one.
        if (event.target === event.currentTarget) onClose();
      }}
    >
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
      <IconButton icon="close" label="Close" onClick={onClose} />
    </dialog>,
    document.body,
  );
}

interface FormDialogProps extends Omit<DialogProps, "children"> {
  /** The words on the button that acts. */
  confirm: string;
  danger?: boolean;
  disabled?: boolean;
  action: () => unknown;
  /** As a function it gets the failure, and must show it. */
  children: ReactNode | ((error: Error | null) => ReactNode);
}

/** Closes when its action succeeds, and otherwise stays with the reason. */
export function FormDialog({
  confirm,
  danger,
  disabled,
  action,
  children,
  ...dialog
}: FormDialogProps) {
  const mutation = useMutation({ mutationFn: async () => await action() });
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          event.stopPropagation();
          mutation.mutate(undefined, { onSuccess: dialog.onClose });
        }}
      >
        {typeof children === "function" ? (
          children(mutation.error)
        ) : (
          <>
            {children}
            <ErrorNotice error={mutation.error} />
          </>
        )}
        <div className="row end">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button
            type="submit"
            variant={danger ? "danger" : "primary"}
            busy={mutation.isPending}
            disabled={disabled}
          >
            {confirm}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

type Question = Omit<FormDialogProps, "onClose" | "children"> & {
  text: ReactNode;
  more?: ReactNode;
};

/** A button that asks before it acts. The yes is to things as they stood when it asked. */
export function ConfirmButton({ ask, ...button }: ButtonProps & { ask: Question }) {
  const [asked, setAsked] = useState<Question | null>(null);
  return (
    <>
      <Button {...button} onClick={() => setAsked(ask)} />
      {asked && (
        <FormDialog {...asked} onClose={() => setAsked(null)}>
          <p>{asked.text}</p>
          {asked.more}
        </FormDialog>
      )}
    </>
  );
}
