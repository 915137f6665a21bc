from reviewbot.languages.registry import Registry
from tests.support.reviews import check_review


def test_a_template_reads_the_members_of_its_component():
    check_review("""
        #- tsconfig.json
        {"angularCompilerOptions": {"strictTemplates": true}}
        #- pen.ts
        export interface Pen {
        -     size: number
        +     area: number
        }
        #- list.component.ts
        import { Component, OnInit, signal } from "@angular/core"
        import { Pen } from "./pen"
        @Component({ templateUrl: "./list.component.html" })
        export class List implements OnInit {
        -     protected title = ""
        -     delete() {}
        +     delete(pen: Pen) {}
            pens: Pen[] = []
            chosen = signal<Pen>(null)
        }
        #- list.component.html
        {{ title | slice: 0 : (pens ? 1 : 2) }}  // breaks [missing-member]
        <a (click)="delete(); $event.stop()"></a>  // breaks [missing-argument]
        <a *ngFor="let pen of pens; index as at" [x]="pen.size"></a>  // breaks [missing-member]
        @for (title of pens; track title; let at = $index, odd = $odd) {
          {{ title }}  // unresolved
          {at, plural, =1 {one} other {{{title.size}} more}}  // breaks [missing-member]
        } @empty {
          {{ title }}  // breaks [missing-member]
        }
        @if (chosen(); as pen) { {{ pen.size }} }  // breaks [missing-member]
        <ng-template let-title>{{ title }}</ng-template>  // unresolved
    """)


def test_only_a_lost_member_is_proved_in_a_template_that_is_not_checked():
    check_review("""
        #- gate.component.ts
        import { Component } from "@angular/core"
        @Component({ templateUrl: "gate.component.html" })
        export class Gate {
        -     open(event: Event) {}
        -     shut() {}
        +     open() {}
        }
        #- gate.component.html
        <a (click)="open($event)"></a>  // likely [surplus-argument]: no compiler
        <a (click)="shut()"></a>  // breaks [missing-member]
    """)


def test_an_inline_template_uses_inputs_selectors_and_pipes():
    check_review("""
        #- sign.ts
        import { Component, Input, Pipe } from "@angular/core"
        @Component({ selector: "zoo-sign", template: "" })
        export class Sign {
        -     @Input() species = ""
        +     @Input() animal = ""
        }
        - @Component({ selector: "zoo-map", template: "" })
        + @Component({ selector: "zoo-plan", template: "" })
        export class Plan {}
        - @Pipe({ name: "weight" })
        + @Pipe({ name: "mass" })
        export class Weight {}
        #- gate.ts
        import { Component } from "@angular/core"
        @Component({
          template: `
            <zoo-sign [species]="1" class="a" />  // likely [missing-member]
            <zoo-map />  // likely [lost-key]
            {{ 1 | weight }}  // likely [lost-key]
            {{ opens }}  // breaks [missing-member]
          `,
        })
        export class Gate {
        -     opens = 9
        }
    """)


def test_other_html_is_a_template_only_beside_its_class_in_a_workspace():
    paths = {"ui/angular.json", "ui/app.html", "ui/app.ts", "ui/index.html", "site/app.html", "site/app.ts"}
    assert [path for path, dialect in Registry().dialects(paths, paths).items() if dialect == "angular"] == [
        "ui/app.html"
    ]
