apiVersion: v2
name: loadline
description: Steers pods by the real load of nodes, on the stock Kubernetes scheduler
type: application
# release/version copies these two from pom.xml.
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.30.0-0"
keywords: [scheduling, load, operator]
annotations:
  artifacthub.io/license: Apache-2.0
