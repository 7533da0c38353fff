// A Next.js site of 20 pages, rendered on each request: a home page, three sections and 16 guides.
import { heroImage } from '../../test/support/sites.ts';

const SECTIONS = ['about', 'pricing', 'contact'];
const GUIDES = Array.from({ length: 16 }, (_, index) => `guides/${index + 1}`);

export const NEXT_PAGES = ['', ...SECTIONS, ...GUIDES].map((path) => `/${path}`);

export const pageFile = (path) => `app${path === '/' ? '' : path}/page.js`;

export const nextPage = (path, { imports = '', before = '', extra = '' } = {}) => `
import Link from 'next/link';
import Tides from '@/parts/tides';
${imports}
export const metadata = { title: 'Harbour ${path}' };
export default async function Page() {
  ${before}
  return (
    <main>
      <h1>Harbour ${path}</h1>
      <p>${'High water comes twice a day, fifty minutes later each day. '.repeat(8)}</p>
      ${extra}
      <Tides />
      <Link href="${NEXT_PAGES[(NEXT_PAGES.indexOf(path) + 1) % NEXT_PAGES.length]}">Read on</Link>
    </main>
  );
}`;

export const NEXT_FILES = {
  '.gitignore': 'node_modules\n.next\n',
  'jsconfig.json': { compilerOptions: { paths: { '@/*': ['./*'] } } },
  'public/harbour.png': heroImage(20),
  'app/site.css': 'body { font: 18px/1.5 sans-serif; margin: 1em } nav a { margin-right: 1em }',
  'app/layout.js': `
import Link from 'next/link';
import './site.css';
export const dynamic = 'force-dynamic';
export default function Layout({ children }) {
  return (
    <html lang="en"><body>
      <header><img src="/harbour.png" width="80" height="60" alt="Harbour" /></header>
      <nav>${['', ...SECTIONS].map((name) => `<Link href="/${name}">${name || 'home'}</Link>`).join('')}</nav>
      {children}
    </body></html>
  );
}`,
  'parts/tides.js': `'use client';
import { useState } from 'react';
export default function Tides() {
  const [days, setDays] = useState(12);
  return (
    <section>
      <button onClick={() => setDays(days + 7)}>Another week</button>
      <ul>{Array.from({ length: days }, (_, day) => <li key={day}>Day {day + 1}: {day * 50} minutes</li>)}</ul>
    </section>
  );
}`,
  ...Object.fromEntries(NEXT_PAGES.map((path) => [pageFile(path), nextPage(path)])),
};
