kind: plan
title: How quickly is our garden warming?
