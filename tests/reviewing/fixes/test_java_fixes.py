"""What `--fix` writes in Java, and what it leaves."""

from tests.support.fixes import check_fixes


def test_moved_class():
    check_fixes("""
        #- shop/pay/Card.java -> shop/cards/Card.java
        - package shop.pay;
        + package shop.cards;
        public class Card { public static int fee() { return 1; } }
        #- shop/pay/Till.java
        package shop.pay;
        >
        > import shop.cards.Card;
        class Till { Card card = new Card(); }
        #- shop/Job.java
        package shop;
        < import shop.pay.Card;
        < import static shop.pay.Card.fee;
        > import shop.cards.Card;
        > import static shop.cards.Card.fee;
        class Job { int a = Card.fee() + fee(); }
        #- shop/Full.java
        package shop;
        < class Full { shop.pay.Card card; }
        > class Full { shop.cards.Card card; }
    """)


def test_renamed_class():
    check_fixes("""
        #- shop/pay/Card.java -> shop/pay/Token.java
        package shop.pay;
        - public class Card {
        + public class Token {
            public static int fee() { return 1; }
        }
        #- shop/Job.java
        package shop;
        < import shop.pay.Card;
        < class Job { Card card = new Card(); int a = Card.fee(); }
        > import shop.pay.Token;
        > class Job { Token card = new Token(); int a = Token.fee(); }
    """)


def test_renamed_method_with_its_override():
    check_fixes("""
        #- Pay.java
        interface Pay {
        -     int charge(int cents);
        +     int bill(int cents);
        }
        #- Card.java
        class Card implements Pay {
        <     @Override public int charge(int cents) { return cents; }
        <     int run(Pay pay) { return pay.charge(1) + charge(2); }
        >     @Override public int bill(int cents) { return cents; }
        >     int run(Pay pay) { return pay.bill(1) + bill(2); }
        }
    """)


def test_override_is_kept_where_renaming_it_would_break_its_callers():
    check_fixes("""
        #- Pay.java
        interface Pay {
        -     int charge(int cents);
        +     int bill(int cents);
        }
        #- Card.java
        class Card implements Pay {
            @Override public int charge(int cents) { return cents; }
        }
        #- Job.java
        class Job { int run(Card card) { return card.charge(1); } }
    """)
