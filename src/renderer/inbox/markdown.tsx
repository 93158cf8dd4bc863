import MarkdownIt from 'markdown-it';
import { useMemo } from 'react';
import { visibleText } from '../../shared/inbox.ts';

/** Raw HTML is escaped, and an image is left as a link, so that showing a text requests nothing. */
const markdown = new MarkdownIt({ html: false }).disable('image');
markdown.validateLink = (address) => /^https?:\/\//i.test(address);
markdown.renderer.rules.link_open = (tokens, index, options, _, renderer) => {
  const link = tokens[index];
  link?.attrSet('title', String(link.attrGet('href')));
  link?.attrSet('target', '_blank');
  link?.attrSet('rel', 'noopener noreferrer');
  return renderer.renderToken(tokens, index, options);
};

export function Markdown({ text }: { text: string }) {
  const html = useMemo(() => ({ __html: markdown.render(visibleText(text)) }), [text]);
  return <div className="markdown" dangerouslySetInnerHTML={html} />;
}
