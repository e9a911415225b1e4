kind: paper
title: Monsoon onset
