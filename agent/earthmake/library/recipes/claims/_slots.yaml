# Claims have the slots of questions, and a direction.
direction: {type: direction, required: true, example: decrease}
