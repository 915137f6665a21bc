"""What `--fix` writes in TypeScript and JavaScript, and what it leaves."""

from tests.support.fixes import check_fixes


def test_rename_keeps_shorthand_keys_and_closes_tags():
    check_fixes("""
        #- ui.tsx
        - export function Box() { return <div />; }
        + export function Panel() { return <div />; }
        #- page.tsx
        < import { Box } from './ui';
        < export const parts = { Box };
        < export const page = <Box>Box</Box>;
        > import { Panel } from './ui';
        > export const parts = { Box: Panel };
        > export const page = <Panel>Box</Panel>;
    """)


def test_moved_function_gets_an_import_in_the_same_style():
    check_fixes("""
        #- src/a.ts
        export const kept = 1;
        - export function today() { return 1; }
        #- src/time/index.ts
        + export function today() { return 1; }
        #- src/b.ts
        < import {kept, today as now} from "./a"
        > import {kept} from "./a"
        > import {today as now} from "./time"
        now()
    """)


def test_moved_module_keeps_its_alias_and_its_form():
    check_fixes("""
        #- tsconfig.json
        {"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
        #- src/dates.ts -> src/util/dates.ts
        export function today() { return 1; }
        export default function now() { return 2; }
        #- src/a.ts
        < import now, { today } from '@/dates';
        < import * as dates from './dates';
        < export * from './dates.js';
        > import now, { today } from '@/util/dates';
        > import * as dates from './util/dates';
        > export * from './util/dates.js';
        now(); dates.today();
        #- src/b.js
        < const { today } = require('./dates');
        > const { today } = require('./util/dates');
        today();
    """)


def test_moved_file_has_its_own_imports_mended():
    check_fixes("""
        #- src/dates.ts
        export function today() { return 1; }
        #- src/a.ts -> src/feed/a.ts
        < import { today } from './dates';
        > import { today } from '../dates';
        today();
    """)


def test_renamed_field_in_literals_patterns_and_props():
    check_fixes("""
        #- a.tsx
        export interface Options {
          url: string;
        -   wait: number;
        +   timeout: number;
        }
        export function get(options: Options) { return null; }
        export function Page(options: Options) { return null; }
        #- b.tsx
        import { get, Page, Options } from './a';
        const wait = 1;
        < get({ url: 'a', wait });
        < const own: Options = { url: 'a', wait: 2 };
        < export const page = <Page url="a" wait={own.wait} />;
        < export function read(options: Options) { const { wait } = options; return wait; }
        > get({ url: 'a', timeout: wait });
        > const own: Options = { url: 'a', timeout: 2 };
        > export const page = <Page url="a" timeout={own.timeout} />;
        > export function read(options: Options) { const { timeout: wait } = options; return wait; }
    """)


def test_dropped_default_is_passed_by_position():
    check_fixes("""
        #- a.ts
        - export function pad(text: string, width: number = 8) { return text; }
        + export function pad(text: string, width: number) { return text; }
        #- b.ts
        import { pad } from './a';
        < pad('a');
        > pad('a', 8);
    """)


def test_name_that_is_no_longer_exported_has_no_fix():
    check_fixes("""
        #- a.ts
        export const kept = 1;
        - export function today() { return 1; }
        + function today() { return 1; }
        #- b.ts
        import { today } from './a';
    """)


def test_users_of_an_object_that_passes_a_moved_name_on_stay_as_they_are():
    check_fixes("""
        #- old.ts -> logs.ts
        export function warn() { return 1; }
        #- index.ts
        < import { warn } from './old';
        > import { warn } from './logs';
        export const tools = { warn };
        #- a.ts
        import { tools } from './index';
        tools.warn();
        #- b.ts
        import { tools } from './index';
        const { warn } = tools;
        warn();
    """)
