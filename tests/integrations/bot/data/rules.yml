version: "3.1"
rules:
  - rule: greet
    steps:
      - intent: greet
      - action: utter_greet
  - rule: answer an FAQ
    steps:
      - intent: faq
      - action: utter_faq
  - rule: a button whose intent has no examples
    steps:
      - intent: talk_to_staff
      - action: utter_staff
  - rule: a topic that the bot knows it lacks
    steps:
      - intent: out_of_scope
      - action: utter_out_of_scope
  - rule: fall back
    steps:
      - intent: nlu_fallback
      - action: utter_not_understood
  - rule: open the form
    steps:
      - intent: refund
      - action: refund_form
      - active_loop: refund_form
  - rule: close the form
    condition:
      - active_loop: refund_form
    steps:
      - action: refund_form
      - active_loop: null
      - slot_was_set:
          - requested_slot: null
      - action: utter_refunded
