import { FIELD_LABELS } from "@/shared/console/field-labels";
import { FieldGroup, TextField } from "@/shared/console/components/field";

import { slugOf } from "../draft/design";
import { follows, templatesFor, withTemplate } from "../draft/templates";
import { useEditing } from "../editing";
import { Section } from "./section";

export function MethodSection() {
  const { design, schemas, saved } = useEditing();

  /** A new study's short name follows its title, until it is typed over. */
  function retitle(title: string) {
    design.update((before) => {
      const isFollowing = !saved && before.slug === slugOf(before.title);
      return { ...before, title, slug: isFollowing ? slugOf(title) : before.slug };
    });
  }

  return (
    <Section name="method">
      <div className="names">
        <TextField
          label="Title"
          hint="Players see it."
          {...design.at("title").field}
          onChange={retitle}
        />
        <TextField
          label={FIELD_LABELS.slug}
          hint="Part of the study’s links."
          autoCapitalize="none"
          {...design.at("slug").field}
        />
      </div>
      <FieldGroup
        label="Method"
        hint="A method fills in the settings below, and keeps those that you changed."
        error={design.at("method").error ?? design.at("form").error}
      >
        <div className="grid templates">
          {templatesFor(schemas.kinds).map((template) => (
            <label key={template.title}>
              <input
                type="radio"
                name="method"
                checked={follows(design.value, template)}
                onChange={() => design.set(withTemplate(design.value, template, schemas.defaults))}
              />
              <strong>{template.title}</strong>
              <span className="hint">{template.description}</span>
            </label>
          ))}
        </div>
      </FieldGroup>
    </Section>
  );
}
