apiVersion: v2
name: kinds
description: An object of each kind in Helm's order that Kubernetes still has, and of some that Helm does not know.
version: 1.0.0
