version: "3.1"
intents: [greet, refund, faq, out_of_scope, talk_to_staff]
entities: [card]
slots:
  card:
    type: text
    influence_conversation: false
    mappings:
      - type: from_entity
        entity: card
  email:
    type: text
    influence_conversation: false
    mappings:
      - type: from_text
        conditions:
          - active_loop: refund_form
            requested_slot: email
forms:
  refund_form:
    required_slots: [card, email]
responses:
  utter_greet:
    - text: Hello.
      buttons:
        - title: Refund to my gold card
          payload: '/refund{{"card": "gold"}}'
        - title: Talk to staff
          payload: /talk_to_staff
  utter_ask_card:
    - text: Which card?
  utter_ask_email:
    - text: Which address?
  utter_refunded:
    - text: Refunded to {card}, with a receipt to {email}.
  utter_staff:
    - text: Staff will call you.
  utter_not_understood:
    - text: I did not get that.
  utter_out_of_scope:
    - text: I know nothing of the weather.
  utter_faq/ask_name:
    - text: I am the refund bot.
  utter_faq/ask_hours:
    - text: We open at nine.
